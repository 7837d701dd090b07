// What the hooks of JavaScript's runners share: Orchai's request, and the report that answers it.
const fs = require("fs");
const path = require("path");

const run = path.dirname(__dirname);
const request = JSON.parse(fs.readFileSync(path.join(run, "request.json"), "utf8"));

/** The absolute paths of the files that hold the chosen tests, or null to run every test. */
const chosenFiles = request.chosen && [
  ...new Set(
    request.chosen.filter((test) => test.runner === "javascript").map((test) => path.resolve(request.root, test.file)),
  ),
];

function restoreEnvironment() {
  delete process.env.ORCHAI_TEST_RUN;
  for (const [name, added] of Object.entries(request.added)) {
    // A shim that puts a variable back writes it in front.
    const bare = added.replace(/^[ :;]+|[ :;]+$/g, "");
    const forms = [added === bare ? `${bare} ` : added, `${bare} `, `${bare}${path.delimiter}`, bare];
    const value = forms.reduce((rest, form) => rest.split(form).join(""), process.env[name] || "");
    if (value) process.env[name] = value;
    else delete process.env[name];
  }
}

/** The report is an empty file until it is finished, which tells Orchai that the runner stopped early. */
function beginReport() {
  const stem = path.join(run, "reports", `${Date.now()}-${process.pid}`);
  const file = `${stem}.javascript`;
  // Tests may replace these.
  const { writeFileSync } = fs;
  const { stringify } = JSON;
  writeFileSync(file, "");
  const finish = (tests) => {
    // Half of a surrogate pair is not valid in JSON.
    const wellFormed = (_, value) => (typeof value === "string" ? Buffer.from(value.slice(0, 4000)).toString() : value);
    writeFileSync(file, stringify(tests, wellFormed));
    if (!tests.some((test) => test.status === "failed" || test.status === "not_loaded")) return;
    // A runner may set its exit code in any listener of this event, so this has to come after them all.
    const { emit } = process;
    process.emit = function (event, ...rest) {
      const wasHeard = emit.call(this, event, ...rest);
      if (event === "exit") {
        writeFileSync(`${stem}.went-on`, "");
        process.exitCode = 0;
      }
      return wasHeard;
    };
  };
  return { stem, finish };
}

/** An error's message, then its stack. */
function describe(error) {
  const { name, message, stack } = Object(error);
  if (typeof stack === "string" && stack.includes(message)) return stack;
  return [message === undefined ? String(error) : `${name || "Error"}: ${message}`, stack].filter(Boolean).join("\n");
}

/** Adds to the script's own options, and takes out the one that would stop it at the first failure. */
function addArguments(added) {
  const isBail = (arg) => /^(--bail(=|$)|-b$)/.test(arg);
  const kept = process.argv.filter((arg, at, all) => !isBail(arg) && !(/^\d+$/.test(arg) && isBail(all[at - 1])));
  const end = kept.includes("--") ? kept.indexOf("--") : kept.length;
  process.argv = [...kept.slice(0, end), "--bail=0", ...added, ...kept.slice(end)];
}

module.exports = { addArguments, beginReport, chosenFiles, describe, restoreEnvironment };
