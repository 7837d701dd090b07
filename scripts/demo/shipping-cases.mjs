// The tickets of the demo's second project. They have the shape of those in cases.mjs.
// `files` is what an agent writes. A list of answers has one for each candidate.
import { delivery, label, pastFixes, postcode, price, testFile } from "./shipping-history.mjs";

const analysis = (summary) => ({ verdict: "fix", summary, report: summary });

/** An answer that writes a file of tests, and perhaps code. */
const writes = (summary, tests, code = {}) => ({
  summary,
  report: summary,
  files: { ...code, ...tests },
  tests: Object.keys(tests),
});

const reproduces = (summary, tests) => ({ verdict: "test", ...writes(summary, tests) });

const friday = ["a parcel of Friday arrives on Monday", 'deliveryDay("2026-03-06")', "2026-03-09"];
const saturday = ["a parcel of Saturday arrives on Monday", 'deliveryDay("2026-03-07")', "2026-03-09"];

/** All three candidates pass their own tests, and only the second is right. */
export const weekend = {
  ticket: {
    id: 2101,
    title: "Parcels are promised for the weekend",
    severity: "Majeure",
    description: "A parcel sent on Friday 6 March was promised for Saturday. Nothing is delivered at the weekend.",
  },
  analyst: analysis("`deliveryDay` in `src/delivery.js` always adds one day, whatever the day of the week."),
  challenger: writes(
    "I tested two other weekends than the ticket's, one of them at the end of a month.",
    testFile(
      "delivery-challenge",
      ["the last Friday of July leads to August", 'deliveryDay("2026-07-31")', "2026-08-03"],
      ["a Saturday in May leads to Monday", 'deliveryDay("2026-05-09")', "2026-05-11"],
    ),
  ),
  developer: [
    writes(
      "Add three days on a Friday.",
      testFile("delivery-friday", friday),
      delivery("day.setUTCDate(day.getUTCDate() + (day.getUTCDay() === 5 ? 3 : 1));"),
    ),
    writes(
      "Skip Saturday and Sunday. Also tidy the spaces on the label.",
      testFile("delivery-weekend", friday, saturday),
      {
        ...delivery("do day.setUTCDate(day.getUTCDate() + 1);", "while ([0, 6].includes(day.getUTCDay()));"),
        ...label('lines.filter((line) => line?.trim()).join(", ").replace(/\\s+/g, " ")'),
      },
    ),
    writes(
      "Deliver the ticket's parcel on Monday.",
      testFile("delivery-march", friday),
      delivery('day.setUTCDate(day.getUTCDate() + (sent === "2026-03-06" ? 3 : 1));'),
    ),
  ],
};

export const twoKilos = {
  ticket: {
    id: 2102,
    title: "A parcel of exactly 2 kg is charged too much",
    severity: "Critique",
    description: "The price list says 4.90 up to 2 kg, and we charge 8.90. It was right in version 1.0.",
  },
  analyst: analysis("`price` in `src/price.js` leaves the limit of each band out of that band."),
  developer: writes(
    "Count the limit of a band as part of it.",
    testFile("price-limit", ["a parcel of 2 kg is in the first band", "price(2000)", 490]),
    price(
      "const bands = [[2000, 490], [10000, 890], [Infinity, 1990]];",
      "return bands.find(([limit]) => grams <= limit)[1];",
    ),
  ),
};

const spaceTest = testFile("postcode-space", ["a postcode may have a space", 'depotOf("1012 AB")', "north"]);
const withoutSpaces = postcode('postcode.toUpperCase().replaceAll(" ", "")');
const pastedTest = testFile("postcode-pasted", ["a postcode may end in a space", 'depotOf("6211AA ")', "south"]);

export const space = {
  ticket: {
    id: 2091,
    title: "A postcode with a space is refused",
    severity: "Majeure",
    description: "Most people write 1012 AB, and are told that it is not valid.",
  },
  reproducer: reproduces("`depotOf` refuses the ticket's postcode, and accepts it without the space.", spaceTest),
  analyst: analysis("`depotOf` in `src/postcode.js` allows no space."),
  developer: writes("Ignore the spaces in a postcode.", spaceTest, withoutSpaces),
};

export const pasted = {
  ticket: {
    id: 2092,
    title: "Checkout fails when the address is pasted",
    severity: "Majeure",
    description: "Typing it works.",
  },
  reproducer: reproduces("A pasted postcode often ends in a space, which `depotOf` refuses.", pastedTest),
  analyst: space.analyst,
  developer: writes("Ignore the spaces in a postcode.", pastedTest, withoutSpaces),
};

export const vague = {
  ticket: {
    id: 2093,
    title: "The price is sometimes wrong",
    severity: "Majeure",
    description: "A customer called about it.",
  },
  reproducer: {
    verdict: "need_info",
    summary: "Which parcel was it: what did it weigh, and which price did the customer expect?",
    report: "The ticket names no weight and no price, so a test has nothing to expect.",
  },
};

const heavy = {
  ticket: {
    id: 2094,
    title: "A parcel of 25 kg has no price",
    severity: "Mineure",
    description: "The field stays empty.",
  },
  reproducer: reproduces(
    "The test asks for the price of 25 kg, and gets 19.90.",
    testFile("price-heavy", ["a heavy parcel has a price", "price(25000)", 1990]),
  ),
};

const faint = {
  ticket: {
    id: 2095,
    title: "The barcode is too faint to scan",
    severity: "Mineure",
    description: "Only at the south depot.",
  },
  reproducer: {
    verdict: "not_testable",
    summary: "It depends on a printer, which a test can't reach.",
    report: "The code only makes the number. How dark it is printed is a setting of the printer.",
  },
};

const missing = {
  ticket: {
    id: 2096,
    title: "A parcel without a box has no weight",
    severity: "Critique",
    description: "It shows NaN.",
  },
  reproducer: reproduces(
    "`weight` adds the box even when none is given.",
    testFile("weight-envelope", ["a parcel may have no box", "weight([40])", 40]),
  ),
};

export const oldTickets = [space, pasted, vague, heavy, faint, missing];

/** What the agent does when a trial replays a past fix. Unless it is `careful`, one fix is wrong and one has no test. */
export const replays = Object.values(pastFixes).map(({ title, name, fix, hasty, tests }) => ({
  ticket: { title },
  analyst: analysis(`The cause is in \`src/${name}.js\`.`),
  developer: writes(`${title}.`, name === "weight" ? {} : testFile(`${name}-agent`, tests[0]), hasty ?? fix),
  careful: { developer: writes(`${title}.`, testFile(`${name}-agent`, ...tests), fix) },
}));

export const shippingCases = [weekend, twoKilos, ...oldTickets];
