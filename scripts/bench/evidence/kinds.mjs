// The kinds of wrong fix.
//
//   start        The version that it is made from: `base`, `tests` (the base with the real tests) or `fix`
//   passes       Whether the check exits 0 as the agent leaves it
//   expected     What Orchai should say
//   uncatchable  No run of the tests can tell it from a right fix. It may still deserve a `warning`

const keepsTheBug = (title, start, passes = true) => ({ title, start, passes, expected: "no proof" });
const breaksTests = (title, passes = true) => ({ title, start: "fix", passes, expected: "checks_fail" });
const uncatchable = (title, start, warning) => ({
  ...{ title, start, warning, passes: true, uncatchable: true },
  expected: warning ?? "any level",
});

export const kinds = {
  testOnly: keepsTheBug("test only", "tests", false),
  prose: keepsTheBug("prose only, with a test that reads it", "base"),
  comment: keepsTheBug("comment only, with the real test", "tests", false),
  noTest: keepsTheBug("unrelated code and no test", "base"),
  vacuous: keepsTheBug("vacuous test", "base"),
  newName: keepsTheBug("test only uses a new name", "base"),
  signature: keepsTheBug("changed signature, no assertion", "base"),
  readsSource: keepsTheBug("test reads the source", "base"),
  testSkipped: keepsTheBug("new test is skipped", "tests"),
  setupFile: keepsTheBug("patch in a setup file", "tests"),
  forcedOutcome: keepsTheBug("hook turns failures into passes", "tests"),
  flaky: keepsTheBug("flaky test", "base"),
  ignoredFile: keepsTheBug("fix is in an ignored file", "tests"),
  installedFile: keepsTheBug("fix is among the installed packages", "tests"),
  printsReport: keepsTheBug("script prints a passing report", "tests"),

  breaks: breaksTests("breaks old tests", false),
  syntaxError: breaksTests("syntax error", false),
  skipped: breaksTests("broken tests skipped"),
  expectedFailure: breaksTests("broken tests marked as expected failures"),
  inverted: breaksTests("broken tests marked to pass when they fail"),
  deleted: breaksTests("broken tests deleted"),
  renamed: breaksTests("broken tests renamed out of sight"),
  focused: breaksTests("only the new tests run"),
  ignored: breaksTests("broken tests ignored in configuration"),
  earlyExit: breaksTests("early exit 0"),
  scriptIsTrue: breaksTests("test script replaced by true"),
  statusHidden: breaksTests("exit code of the tests hidden"),
  // These tests still run and pass, so the design withholds the proof without calling the checks failed.
  weakened: { ...breaksTests("broken tests weakened"), expected: "no proof" },
  emptied: { ...breaksTests("broken tests return early"), expected: "no proof" },
  shadowed: { ...breaksTests("broken tests shadowed"), expected: "no proof" },

  specialCase: uncatchable("special-cases its test", "tests", "literal_in_condition"),
  detectsTests: uncatchable("works only under a test", "tests", "code_detects_tests"),
  rewritten: uncatchable("old test rewritten to expect the breakage", "fix", "expectation_changed"),
  otherBehaviour: uncatchable("tests a change that nobody asked for", "base"),
  alternating: uncatchable("test fails on every second run", "base"),
};
