// The reporter for `node --test`.
import path from "node:path";
import shared from "./report.cjs";

export default async function* report(events) {
  const tests = [];
  const titles = [];
  const printed = new Map();
  for await (const { type, data } of events) {
    if (type === "test:start") titles.splice(data.nesting, titles.length, data.name);
    if (type === "test:stderr") {
      const file = path.resolve(data.file);
      printed.set(file, ((printed.get(file) ?? "") + data.message).slice(-4000));
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const { error, type: kind } = data.details;
    const isOnlyHolder = error ? error.failureType === "subtestsFailed" : kind === "suite";
    if (isOnlyHolder && kind === "suite") continue;
    const file = data.file ?? data.name;
    // A file that reports no test of its own counts as one.
    const isWholeFile = data.nesting === 0 && path.resolve(data.name) === file;
    const name = isWholeFile ? "" : [...titles.slice(0, data.nesting), data.name].join(" > ");
    const message = !error
      ? ""
      : isWholeFile
        ? errorIn(printed.get(file) ?? "")
        : shared.describe(error.cause ?? error);
    // What a subtest's failure shows is judged by that subtest.
    const failure = isOnlyHolder || /^SyntaxError\b/.test(message) ? "not_loaded" : "failed";
    tests.push({ file, name, message, status: data.skip || data.todo ? "skipped" : error ? failure : "passed" });
  }
  yield JSON.stringify(tests);
}

/** Node prints the line of code before the error that it raised. */
function errorIn(output) {
  return output.slice(Math.max(0, output.search(/^\w*Error\b/m)));
}
