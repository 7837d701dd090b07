// The demo's large ticket, which the Architect splits. Its parts have the shape of those in cases.mjs.

const part = (title, body, change, test) => ({
  ticket: { title, description: body },
  analyst: { verdict: "fix", summary: "It is new code, in a file of its own.", report: body },
  developer: { change, tests: [test], summary: `${title}.`, report: `Added, with a test in \`${test}\`.` },
  reviewer: { verdict: "approve", summary: "It does what the subtask asks.", report: "No defect found." },
});

export const parts = [
  part("Format amounts", "Add `formatAmount(cents)` in `src/amount.js`.", "amounts", "test/amount.test.js"),
  part("Format days", "Add `formatDay(day)` in `src/day.js`.", "days", "test/day.test.js"),
  part("Lay out the invoice", "Add `printInvoice` in `src/invoice.js`.", "invoice", "test/invoice.test.js"),
];

const dependencies = [[], [], [0, 1]];

export const printing = {
  ticket: {
    id: 1044,
    title: "Print an invoice as text",
    description: "Customers want a copy that they can read: the lines, the amount to pay and the due date.",
    assigned_to: ["Team Produit"],
  },
  planner: {
    kind: "feature",
    summary: "Two small formatters can be written side by side. The layout needs both.",
    subtasks: parts.map(({ ticket }, place) => ({
      title: ticket.title,
      body: ticket.description,
      depends_on: dependencies[place],
    })),
    report: "Nothing formats amounts or days yet, so each gets a file of its own before the layout.",
  },
  integrator: {
    summary: "An invoice can now be printed as text.",
    report: "The parts fit together, and the result covers the ticket.",
  },
};
