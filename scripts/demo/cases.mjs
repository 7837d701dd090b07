// The demo's tickets, and what its agent does about each. `change` names a folder of changes/.
// `guided` takes over once the user has commented or answered.

export const rounding = {
  ticket: {
    id: 1041,
    title: "Invoice total is one cent short",
    description:
      "One item at **9.99** with 20% tax is billed **11.98**. The bank expects **11.99**, so the payment is not matched.",
    severity: "Majeure",
    version: "2.4.1",
    comments: [{ body: "Seen on about one invoice in two since Monday's export." }],
  },
  analyst: {
    verdict: "fix",
    summary: "The tax is rounded down instead of to the nearest cent.",
    report:
      "`tax` in `src/total.js` uses `Math.floor`. On 999 cents at 20% the exact tax is 199.8, which becomes 199.\n\n" +
      "Rounding to the nearest cent gives the 11.99 that the bank expects. A test on that invoice would show it.",
  },
  developer: {
    change: "rounding",
    tests: ["test/rounding.test.js"],
    summary: "Round the tax to the nearest cent.",
    report: "`tax` now uses `Math.round`. The new test bills the ticket's own invoice and expects 1199 cents.",
  },
};

export const voucher = {
  ticket: {
    id: 1042,
    title: "A large voucher makes the total negative",
    description: "A 10.00 voucher on an 8.00 order shows **-2.00** to pay. It should show 0.00.",
    status: "A traiter",
    severity: "Critique",
  },
  analyst: {
    verdict: "fix",
    summary: "Nothing keeps the amount from going below zero.",
    report: "`afterVoucher` in `src/discount.js` subtracts the voucher with no lower bound.",
  },
  developer: {
    change: "discount-wrong",
    tests: ["test/voucher.test.js"],
    summary: "Stop the amount at zero.",
    report:
      "The amount now stops at zero, and all tests pass.\n\n" +
      "*In this demo that claim is false, to show that Orchai checks it. Send any comment to get the right fix.*",
  },
  guided: {
    developer: {
      change: "discount",
      tests: ["test/voucher.test.js"],
      summary: "Stop the amount at zero, except on a credit note.",
      report: "The amount stops at zero. A credit note is negative from the start, and is left as it is.",
    },
  },
};

export const dueDate = {
  ticket: {
    id: 1043,
    title: "Wrong due date at the end of January",
    description: "The invoice of 31 January says that it is due on 3 March. That can't be right.",
    severity: "Mineure",
  },
  analyst: {
    verdict: "need_info",
    summary: "Are invoices due 30 days after they are issued, or on the same day of the next month?",
    report:
      "`dueDate` in `src/due-date.js` adds one month, and 31 February rolls over to 3 March.\n\n" +
      "The right date is 2 March or 28 February, depending on the payment terms. The repository doesn't state them.",
  },
  guided: {
    analyst: {
      verdict: "fix",
      summary: "Count 30 days instead of one month.",
      report: "`dueDate` should add 30 days. *The demo's agent takes any answer to mean that.*",
    },
    developer: {
      change: "due-date",
      tests: ["test/due-date.test.js"],
      summary: "Make invoices due after 30 days.",
      report: "`dueDate` now adds 30 days. The new test covers 31 January.",
    },
  },
};

export const cases = [rounding, voucher, dueDate];

/** Tickets that the filter leaves out. */
export const bystanders = [
  { id: 1038, title: "Add a logo to the invoice", assigned_to: ["Team Produit"] },
  { id: 1039, title: "Export stops at the first empty line", status: "Résolu" },
];
