// The options that make Vitest use Orchai's reporter.
const path = require("path");
const shared = require("./report.cjs");

// Vitest loads its reporters through Vite, which can't be relied on to load the same modules as Node.
globalThis[Symbol.for("orchai")] = shared;
const chosen = shared.chosenFiles ? ["no-test-has-this-name", ...shared.chosenFiles, "--passWithNoTests"] : [];
const usual = process.argv.some((arg) => arg.startsWith("--reporter")) ? [] : ["--reporter=default"];
const isGiven = (arg) => process.argv.includes(arg) && arg.startsWith("--");
shared.addArguments([
  ...chosen.filter((arg) => !isGiven(arg)),
  ...usual,
  `--reporter=${path.join(__dirname, "vitest-reporter.mjs")}`,
]);
shared.restoreEnvironment();
