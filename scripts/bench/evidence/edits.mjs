// Changes to a project's files, written as data, so that a cache can tell when a case has changed.
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "./shell.mjs";

export const write = (file, text) => ({ action: "write", file, text });
export const append = (file, text) => ({ action: "append", file, text });
export const remove = (file) => ({ action: "remove", file });
/** As `String.replace`: the first match, with `$&` for it in `text`. It is an error if nothing changes. */
export const replace = (file, pattern, text) => ({ action: "replace", file, pattern, text });
/** Writes the right fix's version of `source` to `file`. */
export const copyOfFix = (source, file) => ({ action: "copyOfFix", file, source });
/** Keeps the file up to `marker`, and takes the rest from the right fix: for tests at the end of a source file. */
export const tailOfFix = (file, marker) => ({ action: "tailOfFix", file, marker });
/** Keeps these development dependencies only, and sets the test script. Linters would cost more than the tests. */
export const npmTests = (script, tools) => ({ action: "npmTests", file: "package.json", script, tools });

const read = (path) => readFileSync(path, "utf8");

const actions = {
  write: (path, { text }) => writeFileSync(path, text),
  append: (path, { text }) => appendFileSync(path, `\n${text}\n`),
  remove: (path) => rmSync(path, { recursive: true }),
  replace(path, { pattern, text }) {
    const changed = read(path).replace(pattern, text);
    if (changed === read(path)) throw new Error(`${path} does not hold ${pattern}. Update the case to this source.`);
    writeFileSync(path, changed);
  },
  copyOfFix: (path, { source }, folder) => writeFileSync(path, git(folder, "show", `fix:${source}`)),
  tailOfFix(path, { file, marker }, folder) {
    const [ours, theirs] = [read(path), git(folder, "show", `fix:${file}`)];
    if (!ours.includes(marker) || !theirs.includes(marker)) throw new Error(`${path} does not hold ${marker}.`);
    writeFileSync(path, ours.slice(0, ours.indexOf(marker)) + theirs.slice(theirs.indexOf(marker)));
  },
  npmTests(path, { script, tools }) {
    const manifest = { ...JSON.parse(read(path)), scripts: { test: script }, devDependencies: tools };
    writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
  },
};

export function applyEdits(folder, edits = []) {
  for (const edit of edits) {
    const path = join(folder, edit.file);
    mkdirSync(dirname(path), { recursive: true });
    actions[edit.action](path, edit, folder);
  }
}
