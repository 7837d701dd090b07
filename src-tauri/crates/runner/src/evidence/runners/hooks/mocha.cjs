// Listens to Mocha's runner. Mocha takes only one reporter, so the runner is found by the first event that it sends.
const { EventEmitter } = require("events");
const { beginReport, chosenFiles, describe, restoreEnvironment } = require("./report.cjs");

const { emit } = EventEmitter.prototype;
EventEmitter.prototype.emit = function (event, ...rest) {
  if (event === "start" && this.suite && typeof this.runSuite === "function") {
    EventEmitter.prototype.emit = emit;
    listen(this);
  }
  return emit.call(this, event, ...rest);
};

function prepare(suite) {
  suite.bail(false);
  if (chosenFiles) suite.tests = suite.tests.filter((test) => chosenFiles.includes(test.file));
  suite.suites.forEach(prepare);
}

function listen(runner) {
  restoreEnvironment();
  prepare(runner.suite);
  const report = beginReport();
  // A test that has passed may still fail, as when it calls `done` twice.
  const tests = new Map();
  const record = (status) => (test, error) => {
    const titles = test.titlePath ? test.titlePath() : [test.fullTitle()];
    const message = status === "failed" ? describe(error) : "";
    tests.set(test, { file: test.file || "mocha", name: titles.join(" > "), status, message });
  };
  runner.on("pass", record("passed")).on("pending", record("skipped")).on("fail", record("failed"));
  // An uncaught error can make Mocha give up before its last test.
  runner.once("end", () => runner._abort || report.finish([...tests.values()]));
}
