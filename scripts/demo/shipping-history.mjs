// The history of the demo's second repository: some past fixes, a commit that brings a bug, and two release branches.

/** A file of tests. Each is a name, a call and the value that it must return. */
export function testFile(name, ...tests) {
  const module = name.split("-")[0];
  const called = tests[0][1].match(/^\w+/)[0];
  const lines = [
    'import assert from "node:assert/strict";',
    'import { test } from "node:test";',
    `import { ${called} } from "../src/${module}.js";`,
    ...tests.map(
      ([title, call, value]) => `\ntest("${title}", () => {\n  assert.equal(${call}, ${JSON.stringify(value)});\n});`,
    ),
  ];
  return { [`test/${name}.test.js`]: `${lines.join("\n")}\n` };
}

/** A source file that has one function. */
export const source = (name, comment, signature, ...body) => ({
  [`src/${name}.js`]: `/** ${comment} */\nexport function ${signature} {\n${body.map((line) => `  ${line}\n`).join("")}}\n`,
});

export const price = (...body) => source("price", "The price of a parcel, in cents.", "price(grams)", ...body);
export const delivery = (...body) =>
  source(
    "delivery",
    "The day on which a parcel arrives, as YYYY-MM-DD.",
    "deliveryDay(sent)",
    "const day = new Date(sent);",
    ...body,
    "return day.toISOString().slice(0, 10);",
  );
export const postcode = (tidied) =>
  source(
    "postcode",
    "The depot that serves a postcode.",
    "depotOf(postcode)",
    `const code = ${tidied};`,
    'if (!/^\\d{4}[A-Z]{2}$/.test(code)) throw new Error("The postcode is not valid");',
    'return code < "5000" ? "north" : "south";',
  );
export const label = (value) => source("label", "The address, as it is printed.", "label(lines)", `return ${value};`);
const weight = (value) => source("weight", "A parcel's weight, in grams.", "weight(items, box)", `return ${value};`);
const tracking = (value) => source("tracking", "The number on the barcode.", "tracking(id)", `return ${value};`);

const SUM = "items.reduce((sum, grams) => sum + grams, 0)";

/** Commits that change code and tests. `hasty` is a fix that passes the first of its tests, and no other. */
export const pastFixes = {
  box: {
    title: "Count the box in a parcel's weight",
    name: "weight",
    fix: weight(`box + ${SUM}`),
    tests: [["the box counts", "weight([300, 200], 80)", 580]],
  },
  lowerCase: {
    title: "Accept postcodes in lower case",
    name: "postcode",
    fix: postcode("postcode.toUpperCase()"),
    tests: [["a postcode may be in lower case", 'depotOf("1012ab")', "north"]],
  },
  emptyLines: {
    title: "Leave empty lines out of the label",
    name: "label",
    fix: label('lines.filter((line) => line?.trim()).join(", ")'),
    hasty: label('lines.filter(Boolean).join(", ")'),
    tests: [
      ["an empty line is left out", 'label(["1 Quay", "", "Town"])', "1 Quay, Town"],
      ["a line of spaces is left out", 'label(["1 Quay", " ", "Town"])', "1 Quay, Town"],
    ],
  },
  padding: {
    title: "Pad tracking numbers to eight digits",
    name: "tracking",
    fix: tracking('"P" + String(id).padStart(8, "0")'),
    tests: [["a short number is padded", "tracking(42)", "P00000042"]],
  },
};

const commitOf = ({ title, name, fix, tests }) => ({ title, files: { ...fix, ...testFile(name, ...tests) } });
const note = (title, name, text) => ({ title, files: { [`docs/${name}.md`]: `${text}\n` } });

export const culprit = {
  title: "Put the price bands in a table",
  files: price(
    "const bands = [[2000, 490], [10000, 890], [Infinity, 1990]];",
    "return bands.find(([limit]) => grams < limit)[1];",
  ),
};

/** Oldest first. `branch` names a branch that stays at that commit. */
export const history = [
  {
    title: "Ship parcels",
    files: {
      "package.json": '{ "name": "shipping", "private": true, "type": "module" }\n',
      ...price("if (grams <= 2000) return 490;", "return grams <= 10000 ? 890 : 1990;"),
      ...delivery("day.setUTCDate(day.getUTCDate() + 1);"),
      ...postcode("postcode"),
      ...label('lines.join(", ")'),
      ...weight(SUM),
      ...tracking('"P" + id'),
      ...testFile("price", ["a light parcel has the lowest price", "price(500)", 490]),
      ...testFile("delivery", ["a parcel arrives on the next day", 'deliveryDay("2026-03-02")', "2026-03-03"]),
    },
  },
  commitOf(pastFixes.box),
  note("Describe the price bands", "prices", "Up to 2 kg: 4.90. Up to 10 kg: 8.90. Above: 19.90."),
  { ...commitOf(pastFixes.lowerCase), branch: "release/1.0" },
  note("Describe the depots", "depots", "Postcodes below 5000 are served from the north."),
  culprit,
  { ...commitOf(pastFixes.emptyLines), branch: "release/1.1" },
  note("Describe the label", "label", "The address is printed on one line."),
  { ...commitOf(pastFixes.padding), branch: "release/1.2" },
  note("Say on which days parcels arrive", "delivery", "Parcels arrive from Monday to Friday."),
];

/** It comes after the sweep, and makes one of the kept tests pass. */
export const laterCommit = { title: "Allow envelopes, which have no box", files: weight(`(box ?? 0) + ${SUM}`) };
