// Measures the time that Orchai adds to a ticket on a repository of 20,000 files, with instant agents, the sandbox on
// and no checks.
import assert from "node:assert/strict";
import { orchai, throwawayFolder } from "../demo/stage.mjs";
import { ratio, repeat, time } from "./harness/figures.mjs";
import { largeRepository } from "./harness/large-repository.mjs";
import { environment, instantAgent } from "./harness/stage.mjs";

export default async function* () {
  const folder = throwawayFolder("bench");
  const { repository, git, advance } = largeRepository(folder);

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
    advance(`version ${run}`);
    const add = () => git("-C", repository, "worktree", "add", "--quiet", "-b", `plain-${run}`, `../plain-${run}`);
    return { plain: await time(add), ...(await solve(`Ticket ${run}`)) };
  });
  const of = (key) => runs.map((run) => run[key]);
  const plain = { baseline: of("plain"), against: "`git worktree add`", unit: "ms" };
  yield ratio("Queued to analyst started, 20,000 files", of("analyst"), { ...plain, atMost: 0.4 });
  yield ratio("The same for a project's first ticket", first.analyst, plain);
  yield ratio("Queued to fix ready, 20,000 files", of("fix"), { ...plain, atMost: 2 });
}
