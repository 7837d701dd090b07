// The Architect's own processor time for 50 subtasks against 5, with agents that take no time.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { shellAgent, verdict } from "../demo/shell-agent.mjs";
import { orchai, sampleRepository, throwawayFolder } from "../demo/stage.mjs";
import { ratio } from "./harness/figures.mjs";
import { environment, startOrchai } from "./harness/stage.mjs";

const TICKS_PER_SECOND = 100;

/** User and system time of one process, without its children. The last reading before it ends is returned. */
async function ownSeconds(child) {
  let ticks = 0;
  while (child.exitCode === null && child.signalCode === null) {
    const fields = readFileSync(`/proc/${child.pid}/stat`, "utf8").split(") ").at(-1).split(" ");
    ticks = Number(fields[11]) + Number(fields[12]);
    await setTimeout(20);
  }
  return ticks / TICKS_PER_SECOND;
}

/** In a chain, each subtask depends on the one before. */
async function cpuSeconds(count, chain) {
  const folder = throwawayFolder("bench");
  sampleRepository(join(folder, "billing"));
  const subtask = (_, index) => ({ title: `Part ${index}`, depends_on: chain && index > 0 ? [index - 1] : [] });
  const agent = shellAgent(folder, {
    planner: verdict({ kind: "task", summary: "Parts.", subtasks: Array.from({ length: count }, subtask) }),
    developer: 'echo done > "$ORCHAI_TICKET.txt"',
    reviewer: verdict({ verdict: "approve", summary: "Good." }),
    integrator: verdict({ summary: "Coherent." }),
  });
  const env = environment(folder, "data");
  await orchai(env, ["project", "add", join(folder, "billing"), "--agent", agent, "--check", ""]);
  const seconds = await ownSeconds(
    startOrchai(env, ["architect", "--title", "All", "--split-by", String(count), "--orchestrate"]),
  );
  const ticket = await orchai(env, ["ticket", "show", "T1"]);
  assert.deepEqual([ticket.outcome, ticket.tree.subtasks.length], ["fix_ready", count]);
  return seconds;
}

export default async function* () {
  for (const chain of [false, true]) {
    const baseline = await cpuSeconds(5, chain);
    yield ratio(
      `The Architect's own CPU, 50 ${chain ? "chained" : "independent"} subtasks`,
      await cpuSeconds(50, chain),
      { baseline, against: "5 subtasks", unit: "s", atMost: 15 },
    );
  }
}
