// Jest's reporter, and the options that make Jest use it.
const { addArguments, beginReport, chosenFiles, restoreEnvironment } = require("./report.cjs");

const STATUSES = { passed: "passed", failed: "failed" };

module.exports = class Reporter {
  static install() {
    const asPattern = (file) => file.replace(/[$()*+?[\\\]^{|}]/g, "\\$&");
    const chosen = chosenFiles ? ["no-test-has-this-name", ...chosenFiles.map(asPattern), "--passWithNoTests"] : [];
    const usual = process.argv.some((arg) => arg.startsWith("--reporters")) ? [] : ["--reporters=default"];
    addArguments([...chosen, ...usual, `--reporters=${__filename}`]);
    restoreEnvironment();
  }

  onRunStart() {
    this.report = beginReport();
  }

  onRunComplete(_contexts, { testResults, wasInterrupted }) {
    if (wasInterrupted) return;
    const tests = [];
    for (const { testFilePath: file, testResults: results, testExecError, failureMessage } of testResults) {
      if (testExecError) tests.push({ file, name: "", status: "not_loaded", message: failureMessage || "" });
      for (const { ancestorTitles, title, status, failureMessages } of results) {
        const message = (failureMessages || []).join("\n\n");
        tests.push({
          file,
          name: [...ancestorTitles, title].join(" > "),
          status: STATUSES[status] || "skipped",
          message,
        });
      }
    }
    this.report.finish(tests);
  }
};
