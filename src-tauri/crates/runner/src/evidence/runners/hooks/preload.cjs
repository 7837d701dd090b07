// Node loads this in every process of the run. It finds out whether the process is a test runner, and hooks it if so.
if (process.env.ORCHAI_TEST_RUN) {
  const path = require("path");
  const script = (process.argv[1] || "").replace(/\\/g, "/");
  if (process.execArgv.includes("--test")) {
    require("./node-test.cjs");
  } else if (/\/(jest(\.js)?|react-scripts\/scripts\/test(\.js)?)$/.test(script)) {
    require("./jest.cjs").install();
  } else if (/\/vitest(\.mjs)?$/.test(script)) {
    require("./vitest.cjs");
  } else {
    if (/mocha[^/]*$|\/mocha\/(bin|lib)\//.test(script)) require("./mocha.cjs");
    // The shim for Node takes itself off the PATH, and a script that npm starts may need it again.
    const shims = path.join(process.env.ORCHAI_TEST_RUN, "shims") + path.delimiter;
    if (process.env.PATH && !process.env.PATH.includes(shims)) process.env.PATH = shims + process.env.PATH;
  }
}
