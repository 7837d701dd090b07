// Vitest's reporter. Version 3 replaced `onFinished` by `onTestRunEnd`, and calls both.
const { beginReport, describe } = globalThis[Symbol.for("orchai")];

const STATUSES = { pass: "passed", fail: "failed" };

function testsOf(task, file, titles) {
  const { state, errors = [] } = task.result ?? {};
  const message = errors.map(describe).join("\n\n");
  const name = titles.join(" > ");
  if (!task.tasks) {
    // A test marked with `fails` passes when its body fails.
    return [{ file, name, status: (task.fails && state === "pass" ? null : STATUSES[state]) ?? "skipped", message }];
  }
  const own = errors.length > 0 ? [{ file, name, status: "not_loaded", message }] : [];
  return [...own, ...task.tasks.flatMap((inner) => testsOf(inner, file, [...titles, inner.name]))];
}

export default class Reporter {
  onInit() {
    this.report = beginReport();
  }

  onTestRunEnd(modules) {
    if (modules.every((module) => module.task)) this.onFinished(modules.map((module) => module.task));
  }

  onFinished(files = []) {
    const titles = (file) => (file.projectName ? [`[${file.projectName}]`] : []);
    this.report?.finish(files.flatMap((file) => testsOf(file, file.filepath, titles(file))));
    this.report = null;
  }
}
