// Starts `node --test` again with Orchai's reporter. Node has read its own options before any hook is loaded.
const { spawnSync } = require("child_process");
const fs = require("fs");
const path = require("path");
const { pathToFileURL } = require("url");
const { beginReport, chosenFiles, restoreEnvironment } = require("./report.cjs");

function runAgain() {
  restoreEnvironment();
  const files = chosenFiles ? chosenFiles.filter((file) => file.startsWith(process.cwd())) : process.argv.slice(1);
  if (chosenFiles && files.length === 0) return 0;
  const given = [...process.execArgv, ...(process.env.NODE_OPTIONS || "").split(" ")];
  const count = (option) => given.filter((arg) => arg.split("=")[0] === option).length;
  const report = beginReport();
  const results = `${report.stem}.results`;
  // Each reporter needs a destination once there are two.
  const options = [
    ...(count("--test-reporter") === 0 ? ["--test-reporter=spec"] : []),
    ...(count("--test-reporter-destination") === 0 ? ["--test-reporter-destination=stdout"] : []),
    `--test-reporter=${pathToFileURL(path.join(__dirname, "node-test-reporter.mjs"))}`,
    `--test-reporter-destination=${results}`,
  ];
  const { status, signal } = spawnSync(process.execPath, [...process.execArgv, ...options, ...files], {
    stdio: "inherit",
  });
  if (signal) process.kill(process.pid, signal);
  if (fs.existsSync(results) && fs.statSync(results).size > 0)
    report.finish(JSON.parse(fs.readFileSync(results, "utf8")));
  return status;
}

if (process.allowedNodeEnvironmentFlags.has("--test-reporter")) process.exit(runAgain());
