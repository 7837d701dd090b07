// Times the Architect on eight independent subtasks against one, each with a developer that takes 10 s.
// Build first: `cargo build`.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { orchai, sampleRepository, throwawayFolder } from "./demo/stage.mjs";

const RUNS = 3;

const folder = throwawayFolder("bench");
const say = (verdict) => `printf '%s\\n' '\`\`\`json' '${JSON.stringify(verdict)}' '\`\`\`'`;

/** A plan with one subtask keeps the ticket whole, so it has no review and no landing: the hardest baseline. */
async function measure(count, run) {
  const repository = join(folder, `repository-${count}-${run}`);
  sampleRepository(repository);
  const subtasks = Array.from({ length: count }, (_, index) => ({ title: `Part ${index}` }));
  const agent = join(folder, "agent.sh");
  writeFileSync(
    agent,
    `cat > /dev/null
    case $ORCHAI_ROLE in
      planner) ${say({ kind: "task", summary: "Parts.", subtasks })};;
      developer) sleep 10; echo done > "$ORCHAI_TICKET.txt";;
      reviewer) ${say({ verdict: "approve", summary: "Good." })};;
      integrator) ${say({ summary: "Coherent." })};;
    esac`,
  );
  const env = { ...process.env, ORCHAI_HOME: join(folder, `data-${count}-${run}`) };
  await orchai(env, ["project", "add", repository, "--agent", `sh '${agent}'`]);
  const start = performance.now();
  const ticket = await orchai(env, ["architect", "--title", "All", "--split-by", "8", "--jobs", "8", "--orchestrate"]);
  assert.deepEqual([ticket.outcome, ticket.tree.subtasks.length], ["fix_ready", count === 1 ? 0 : count]);
  return (performance.now() - start) / 1000;
}

const times = { 1: [], 8: [] };
for (let run = 0; run < RUNS; run++) {
  for (const count of [1, 8]) {
    times[count].push(await measure(count, run));
  }
}
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const [one, eight] = [median(times[1]), median(times[8])];
console.log(`${cpus().length} × ${cpus()[0].model}, medians of ${RUNS}`);
console.log(`one: ${one.toFixed(1)} s, eight: ${eight.toFixed(1)} s, ratio: ${(eight / one).toFixed(2)}`);
