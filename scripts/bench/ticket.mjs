// Measures the time that Orchai adds to a ticket on a repository of 20,000 files, with instant agents, the sandbox on
// and no checks.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orchai, sampleRepository, throwawayFolder } from "../demo/stage.mjs";
import { ratio, repeat, time } from "./harness/figures.mjs";
import { environment, instantAgent } from "./harness/stage.mjs";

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

export default async function* () {
  const folder = throwawayFolder("bench");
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

  const env = environment(folder, "data");
  await orchai(env, ["project", "add", repository, "--agent", instantAgent(folder, "date +%s%3N"), "--check", ""]);
  async function solve(title) {
    const ticket = await orchai(env, ["solve", "--title", title]);
    assert.equal(ticket.outcome, "fix_ready");
    const queued = Date.parse(ticket.detected_at);
    return {
      analyst: Number.parseInt(ticket.analyst_report, 10) - queued,
      fix: Date.parse(ticket.processed_at) - queued,
    };
  }

  const first = await solve("The first ticket");
  // Nothing is deleted between runs: ext4 is slow to create files for a while after many were removed.
  const runs = await repeat(7, async (run) => {
    commit(200, `version ${run}`);
    const add = () => git("-C", repository, "worktree", "add", "--quiet", "-b", `plain-${run}`, `../plain-${run}`);
    return { plain: await time(add), ...(await solve(`Ticket ${run}`)) };
  });
  const of = (key) => runs.map((run) => run[key]);
  const plain = { baseline: of("plain"), against: "`git worktree add`", unit: "ms" };
  yield ratio("Queued to analyst started, 20,000 files", of("analyst"), { ...plain, atMost: 0.4 });
  yield ratio("The same for a project's first ticket", first.analyst, plain);
  yield ratio("Queued to fix ready, 20,000 files", of("fix"), { ...plain, atMost: 2 });
}
