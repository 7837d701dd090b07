// A repository of 20,000 files, with a remote that keeps getting commits.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sampleRepository } from "../../demo/stage.mjs";

const FILES = 20_000;

/** Writes every `nth` file, of about 1 kB, 20 to a folder. */
function writeSources(repository, nth, version) {
  for (let file = 0; file < FILES; file += nth) {
    const folder = join(repository, `package-${Math.floor(file / 500)}`, `module-${Math.floor(file / 20)}`);
    mkdirSync(folder, { recursive: true });
    const line = (_, index) => `export const value${index} = compute(${file}, ${index}, "${version}");\n`;
    writeFileSync(join(folder, `file-${file}.js`), Array.from({ length: 20 }, line).join(""));
  }
}

/** Returns the clone's path, a function that runs git, and one that gives the remote a commit of 100 files. */
export function largeRepository(folder) {
  const [origin, repository] = [join(folder, "origin"), join(folder, "billing")];
  const git = sampleRepository(origin);
  git("config", "gc.auto", "0");
  const commit = (nth, version) => {
    writeSources(origin, nth, version);
    git("add", ".");
    git("commit", "--quiet", "--message", version);
  };
  commit(1, "first");
  git("clone", "--quiet", "--no-local", origin, repository);
  return { repository, git, advance: (version) => commit(200, version) };
}
