// The Architect on eight independent subtasks against one, each with a developer that takes 10 s.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellAgent, verdict } from "../demo/shell-agent.mjs";
import { orchai, sampleRepository, throwawayFolder } from "../demo/stage.mjs";
import { ratio, repeat } from "./harness/figures.mjs";
import { environment } from "./harness/stage.mjs";

/** A plan with one subtask keeps the ticket whole, so it has no review and no landing: the hardest baseline. */
async function seconds(count) {
  const folder = throwawayFolder("bench");
  sampleRepository(join(folder, "billing"));
  const subtasks = Array.from({ length: count }, (_, index) => ({ title: `Part ${index}` }));
  const agent = shellAgent(folder, {
    planner: verdict({ kind: "task", summary: "Parts.", subtasks }),
    developer: 'sleep 10; echo done > "$ORCHAI_TICKET.txt"',
    reviewer: verdict({ verdict: "approve", summary: "Good." }),
    integrator: verdict({ summary: "Coherent." }),
  });
  const env = environment(folder, "data");
  await orchai(env, ["project", "add", join(folder, "billing"), "--agent", agent, "--check", ""]);
  const start = performance.now();
  const ticket = await orchai(env, ["architect", "--title", "All", "--split-by", "8", "--jobs", "8", "--orchestrate"]);
  assert.deepEqual([ticket.outcome, ticket.tree.subtasks.length], ["fix_ready", count === 1 ? 0 : count]);
  return (performance.now() - start) / 1000;
}

export default async function* () {
  const runs = await repeat(2, async () => ({ one: await seconds(1), eight: await seconds(8) }));
  yield ratio(
    "The Architect, 8 subtasks of 10 s each",
    runs.map((run) => run.eight),
    { baseline: runs.map((run) => run.one), against: "one subtask", unit: "s", atMost: 1.5 },
  );
}
