// Each kind of project: the commands that a user would give Orchai, and how to list its results without Orchai.
//
// `list` prints every test. `passed` and `failed` find their names in that output, and `failed` wins. `assertion` is
// what a failed assertion prints. `lock` writes the lock file that a repository would contain, and an archive lacks.

const VENV = "python3 -m venv .venv && .venv/bin/pip install --quiet";
const TAP = {
  passed: /^ *ok \d+ (?:- )?(?!.*# SKIP)(.*?)(?: # time=.*)?$/gm,
  failed: /^ *not ok \d+ (?:- )?(.*?)(?: # time=.*)?$/gm,
};
const npm = {
  lock: "npm install --package-lock-only --ignore-scripts --no-audit",
  setup: "npm ci --no-audit",
  check: "npm test",
  assertion: /Assertion/,
};
const MAVEN = "mvn --offline --batch-mode -Dmaven.repo.local=.m2 test";
const CMAKE = "cmake --build build && ctest --test-dir build --output-on-failure";

export const pytest = {
  setup: `${VENV} --editable . pytest`,
  check: ".venv/bin/pytest",
  list: ".venv/bin/pytest -v",
  passed: /^(\S+::.*) PASSED/gm,
  failed: /^(\S+::.*) FAILED/gm,
  assertion: /^E +(assert|AssertionError)/m,
};

export const unittest = {
  setup: `${VENV} --editable .`,
  check: ".venv/bin/python -m unittest",
  list: ".venv/bin/python -m unittest -v",
  passed: /^\w+ \(([\w.]+)\)(?:\n.*)? \.\.\. ok$/gm,
  failed: /^(?:FAIL|ERROR): \w+ \(([\w.]+)\)/gm,
  assertion: /^AssertionError/m,
};

export const mocha = { ...npm, ...TAP, list: "npm test -- --reporter tap" };
export const nodeTest = { ...npm, ...TAP, list: "node --test --test-reporter=tap" };
export const vitest = { ...npm, ...TAP, list: "npm test -- --reporter=tap-flat" };
export const tape = { ...npm, ...TAP, list: "npm test", assertion: /operator: / };

export const jest = {
  ...npm,
  list: "npm test -- --verbose",
  passed: /^ +✓ (.*?)(?: \(\d+ ms\))?$/gm,
  failed: /^ +✕ (.*?)(?: \(\d+ ms\))?$/gm,
  assertion: /expect\(received\)/,
};

export const cargo = {
  lock: "cargo generate-lockfile",
  setup: "cargo fetch",
  check: "cargo test",
  list: "cargo test --no-fail-fast",
  passed: /^test (.*?)(?: \(line \d+\).*)? \.\.\. ok$/gm,
  failed: /^test (.*?)(?: \(line \d+\).*)? \.\.\. FAILED$/gm,
  assertion: /assertion.* failed/,
};

export const go = {
  check: "go test ./...",
  list: "go test -v -count=1 ./...",
  passed: /^--- PASS: (\S+)/gm,
  failed: /^--- FAIL: (\S+)/gm,
  assertion: /_test\.go:\d+: /,
};

export const phpunit = {
  check: "phpunit",
  list: "phpunit --debug --colors=never",
  passed: /^Test '([\w\\]+::\w+).*' ended$/gm,
  failed: /^\d+\) ([\w\\]+::\w+)/gm,
  assertion: /Failed asserting/,
};

export const surefire = {
  // Maven writes to its local repository, so it gets one of links to Debian's.
  setup: "mkdir -p .m2 && cp --recursive --symbolic-link /usr/share/maven-repo/* .m2",
  check: MAVEN,
  list: `rm -rf target; ${MAVEN}; cat target/surefire-reports/*.xml`,
  passed: /<testcase (name="\w+" classname="[\w.]+")[^>]*\/>/g,
  failed: /<testcase (name="\w+" classname="[\w.]+")[^>]*>\s*<(?:failure|error)/g,
  assertion: /ComparisonFailure|AssertionError/,
};

export const ctest = {
  setup: "cmake -S . -B build",
  check: CMAKE,
  list: CMAKE,
  passed: /Test +#\d+: (\w+) \.* +Passed/g,
  failed: /Test +#\d+: (\w+) \.* *\*\*\*(?:Failed|Exception)/g,
  assertion: /:FAIL: Expected/,
};
