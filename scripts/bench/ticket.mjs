// Measures the time that Orchai adds to a ticket on a repository of 20,000 files, with instant agents and the
// sandbox on.
import assert from "node:assert/strict";
import { join } from "node:path";
import { quote } from "shlex";
import { shellAgent, verdict } from "../demo/shell-agent.mjs";
import { orchai, throwawayFolder } from "../demo/stage.mjs";
import { ratio, repeat, time } from "./harness/figures.mjs";
import { largeRepository } from "./harness/large-repository.mjs";
import { environment } from "./harness/stage.mjs";

export default async function* () {
  const folder = throwawayFolder("bench");
  const { repository, git, advance } = largeRepository(folder);

  const test = "test -e fix.txt || { echo expected a fix, got none; exit 1; }";
  const claim = verdict({ summary: "It is fixed.", tests: ["tests/new.sh"] });
  const agent = shellAgent(folder, {
    analyst: `date +%s%3N; ${verdict({ verdict: "fix", summary: "The tax is rounded down." })}`,
    developer: `echo fixed > fix.txt; mkdir -p tests; echo ${quote(test)} > tests/new.sh; ${claim}`,
  });
  const [unchecked, checked] = [environment(folder, "unchecked"), environment(folder, "checked")];
  const second = join(folder, "second-clone");
  git("clone", "--quiet", "--no-local", ".", second);
  await orchai(unchecked, ["project", "add", repository, "--agent", agent, "--check", ""]);
  await orchai(checked, [
    "project",
    "add",
    second,
    "--agent",
    agent,
    "--check",
    "test ! -e tests/new.sh || sh tests/new.sh",
  ]);
  async function solve(env, title) {
    const ticket = await orchai(env, ["solve", "--title", title]);
    assert.deepEqual([ticket.outcome, ticket.evidence], ["fix_ready", env === checked ? "proven" : "unchecked"]);
    const queued = Date.parse(ticket.detected_at);
    return {
      analyst: Number.parseInt(ticket.analyst_report, 10) - queued,
      fix: Date.parse(ticket.processed_at) - queued,
      exit: Date.now() - queued,
    };
  }

  const first = await solve(unchecked, "The first ticket");
  await solve(checked, "The first ticket");
  // Nothing is deleted between runs: ext4 is slow to create files for a while after many were removed.
  const runs = await repeat(7, async (run) => {
    advance(`version ${run}`);
    const add = () => git("-C", repository, "worktree", "add", "--quiet", "-b", `plain-${run}`, `../plain-${run}`);
    const [plain, title] = [await time(add), `Ticket ${run}`];
    return { plain, ...(await solve(unchecked, title)), proven: (await solve(checked, title)).fix };
  });
  const of = (key) => runs.map((run) => run[key]);
  const plain = { baseline: of("plain"), against: "`git worktree add`", unit: "ms" };
  yield ratio("Queued to analyst started, 20,000 files", of("analyst"), { ...plain, atMost: 0.3 });
  yield ratio("The same for a project's first ticket", first.analyst, plain);
  yield ratio("Queued to fix ready, 20,000 files", of("fix"), { ...plain, atMost: 0.75 });
  yield ratio("The same, with a proof by a test that takes no time", of("proven"), { ...plain, atMost: 1.5 });
  yield ratio("Queued to the exit of `orchai solve`, which prepares the next checkout", of("exit"), plain);
}
