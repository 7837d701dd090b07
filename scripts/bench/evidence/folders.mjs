// The folders in which the benchmarks on real projects work.
import { mkdirSync, mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { attempt, CACHE } from "./shell.mjs";

/** An overlay leaves a folder that even its owner can't read. */
export const removeFolder = (folder) => attempt(CACHE, ["sh", "-c", 'chmod -R u+rwX "$0"; rm -rf "$0"', folder]);

/** Not under /tmp, which the sandbox replaces, nor under this repository, whose manifests Cargo and Node would find. */
export function workFolder() {
  mkdirSync(CACHE, { recursive: true });
  const { EVIDENCE_KEEP, INIT_CWD = "." } = process.env;
  if (EVIDENCE_KEEP) return resolve(INIT_CWD, EVIDENCE_KEEP);
  const folder = mkdtempSync(join(homedir(), "orchai-bench-"));
  process.once("exit", () => removeFolder(folder));
  return folder;
}

export function emptyFolder(parent, name) {
  const folder = join(parent, name.replace(/[^\w.]+/g, "-"));
  removeFolder(folder);
  mkdirSync(join(folder, "state"), { recursive: true });
  return folder;
}
