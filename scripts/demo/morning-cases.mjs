// More of the demo's tickets, so that its inbox looks like a real morning. They have the shape of those in cases.mjs.
// `rewrite` changes every file of a folder, and `crash` is what an agent prints before it fails.

const paragraphs = (...texts) => texts.join("\n\n");

/** A ticket that gets a fix. `change` names both its folder of changes/ and its test. */
const fixed = (ticket, change, summary, analysis, report, more = {}) => ({
  ticket,
  analyst: { verdict: "fix", summary: "The cause is found, and a test can show it.", report: analysis },
  developer: { change, tests: [`test/${change}.test.js`], summary, report, ...more },
});

export const refund = fixed(
  {
    id: 1045,
    owner: "developer",
    title: "A refund is counted twice when the bank retries",
    severity: "Critique",
    description: paragraphs(
      "Refund **R-2207** of 45.00 shows as 90.00 in the customer's account. The bank paid it once.",
      "Steps:\n\n1. Refund an invoice.\n2. Make the confirmation endpoint answer slowly.\n3. Wait for the bank to send its confirmation again.",
      "The monthly report is then short by the same amount, and accounting corrects it by hand.",
    ),
    comments: [{ body: "The bank says that it retries after 60 seconds, with the same reference." }],
  },
  "refund",
  "Ignore a confirmation whose reference is already recorded.",
  paragraphs(
    "## Cause",
    "`recordRefund` in `src/refund.js:2` adds every confirmation that it is given. It never looks at the reference, so a repeated confirmation becomes a second refund. `refunded` then adds both up, which gives the 90.00 of the ticket.",
    "## What I ruled out",
    "- **A double click in the back office.** That would make two references, and the ticket has only one.\n- **Rounding.** The amount is exactly doubled.\n- **The report.** It only reads `refunded`, so it is right about wrong data.",
    "## Suggested fix",
    "Treat the reference as the identity of a refund. A confirmation with a known reference changes nothing. A test can record the same confirmation twice and expect 4500 cents.",
    "## Risk",
    "Two real refunds never share a reference, because the bank gives each its own. Accounts that already have a duplicate are not corrected by this change.",
  ),
  paragraphs(
    "`recordRefund` in `src/refund.js` now returns the list unchanged when the reference is already in it.",
    "I kept the first confirmation and dropped the later ones. The bank repeats the same amount, so it makes no difference which is kept, and keeping the first leaves the order of the list as it was.",
    "`test/refund.test.js` records the ticket's confirmation twice. It gets 9000 without the change and 4500 with it.",
    "**Not done:** existing duplicates stay in the data. Removing them needs a migration, and a decision about reports that were already sent.",
  ),
);

export const currency = fixed(
  {
    id: 1046,
    title: "Reminders ask for euros, whatever the invoice's currency",
    severity: "Majeure",
    owner: "developer",
    description: paragraphs(
      "An invoice of **£1,250.00** got a reminder for **1250.00 €**. The customer paid that, in euros.",
      "It happens in every language. The separators are also wrong in most of them.",
    ),
  },
  "currency",
  "Print the amount of a reminder in the invoice's currency, in all 13 languages.",
  paragraphs(
    "## Cause",
    "Each language has its own file under `src/reminders/`, and each ends the amount with a fixed euro sign. See `src/reminders/en.js:6`. None reads `invoice.currency`.",
    "The amount is printed with `toFixed`, which always uses a dot and never groups thousands. So the same line causes both faults of the ticket.",
    "## Options",
    "| Option | For | Against |\n|---|---|---|\n| Add the currency's code to each text | Small | The separators stay wrong |\n| One shared formatter | Right in every language | Touches all 13 files |",
    "## Suggested fix",
    "Add one formatter on top of `Intl.NumberFormat`, and call it from every language. Old invoices have no currency, so it must default to euros.",
  ),
  paragraphs(
    "`src/money.js` is new. It formats an amount for a language, and takes a missing currency as euros.",
    "All 13 reminders now call it, and the change is the same in each. `src/reminders/de.js` and `src/reminders/sv.js` are good ones to read: the first puts the sign last, and the second groups thousands with a space.",
    "`test/reminders.test.js` checks the ticket's own invoice. `docs/currencies.md` explains the default.",
    "**To know:** reminders in euros change too. The English one now reads €12.50 instead of 12.50 €.",
  ),
  {
    tests: ["test/reminders.test.js"],
    rewrite: {
      folder: "src/reminders",
      edit: (text, language) =>
        text.includes("money")
          ? text
          : `import { money } from "../money.js";\n\n${text.replace(/\(invoice\.amount.*€/, `money(invoice, "${language}")}`)}`,
    },
  },
);

const spelling = fixed(
  { id: 1047, title: "Spelling mistake in the payments page", severity: "Mineure", description: 'It says "recieve".' },
  "spelling",
  "Correct the spelling of one word.",
  "The word is in `docs/payments.md`, and nowhere else.",
  "Corrected in `docs/payments.md:3`. No test covers the text of the manual.",
  { tests: [] },
);

const zeroRate = {
  ticket: {
    id: 1048,
    title: "No tax on invoices to Switzerland",
    severity: "Majeure",
    description: "Invoice F-208 has a tax of 0.00. Is the rate missing?",
  },
  analyst: {
    verdict: "no_change",
    summary: "The rate that the invoice was given is 0, and the tax follows from it.",
    report: paragraphs(
      "`tax` in `src/total.js` multiplies the amount by the rate that it is given. It has no table of countries, so it can't lose a rate.",
      "A tax of 0.00 means that the caller passed 0, which is usual for an export. If that is wrong for this customer, the rate must be changed in their account.",
    ),
  },
};

const numbering = fixed(
  {
    id: 1049,
    owner: "reporter",
    title: "F-10 is listed before F-9",
    severity: "Mineure",
    description: "The list of invoices is out of order from the tenth on.",
  },
  "numbering",
  "Sort invoice numbers by their value.",
  paragraphs(
    "`inOrder` in `src/numbering.js` sorts the numbers as text, and the character 1 comes before 9.",
    "Padding them with zeros would change numbers that customers already have. A numeric comparison changes only the order.",
  ),
  "`inOrder` now compares with a numeric collator. `test/numbering.test.js` covers one, two and three digits.",
);

const importing = {
  ticket: {
    id: 1050,
    owner: "reporter",
    title: "The import of bank statements stops at the first empty line",
    severity: "Critique",
    description: "Payments after an empty line are never matched, so customers who have paid get a reminder.",
  },
  analyst: { crash: "The demo's agent fails on this ticket on purpose, to show what an error looks like." },
};

const csv = fixed(
  {
    id: 1051,
    owner: "developer",
    title: "A semicolon in a product name shifts the export's columns",
    severity: "Majeure",
    description:
      "The line for **Nuts; bolts** has four columns instead of three, and the accountant's program refuses the whole file.",
  },
  "csv",
  "Quote values that contain a separator, a quote or a line break.",
  paragraphs(
    "`csvLine` in `src/csv.js` joins its values with semicolons and escapes nothing.",
    "A quote or a line break in a name would break the file in the same way, so the fix should cover all three. Values without them must stay as they are, because the accountant's program reads a quoted number as text.",
  ),
  paragraphs(
    "`src/csv.js` has a new function, `quoted`. It wraps a value in quotes only when it must, and doubles the quotes inside it.",
    "`test/csv.test.js` exports the ticket's product. Lines with no special character are the same as before.",
  ),
);

const lateFee = fixed(
  {
    id: 1052,
    title: "A payment on the due day gets a late fee",
    severity: "Majeure",
    description: "Paid on 1 March, due on 1 March, and charged 40.00.",
  },
  "late-fee",
  "Charge the fee from the day after the due day.",
  "`lateFee` in `src/late-fee.js:5` compares the days with `>=`, so the due day itself counts as late.",
  "The comparison is now strict. `test/late-fee.test.js` covers the due day and the day after it.",
);

export const morningCases = [refund, currency, spelling, zeroRate, numbering, importing, csv, lateFee];

/** Tickets that match the filter, and are left in the backlog. The demo's agent doesn't know them. */
export const backlog = [
  ["The PDF of a long invoice loses its last line", "Critique", "From 41 lines on, the last one is under the footer."],
  [
    "Credit notes are missing from the yearly total",
    "Majeure",
    "The total is too high by the sum of the credit notes.",
  ],
  [
    "A customer's second address is never used",
    "Majeure",
    "Invoices go to the delivery address, even when a billing one is set.",
  ],
  ["The date picker starts the week on Sunday", "Mineure", "It should follow the user's language."],
  ["The logo is blurred when printed", "Mineure", "It is fine on the screen."],
].map(([title, severity, description], index) => ({ id: 1031 + index, title, severity, description }));
