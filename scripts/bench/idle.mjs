// `orchai run --watch` with nothing to do, after it has polled and fixed a ticket: at the usual size, and at ten times.
import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { waitFor } from "../../e2e/harness/wait.mjs";
import { orchai, throwawayFolder } from "../demo/stage.mjs";
import { startTuleap } from "../demo/tuleap.mjs";
import { anonymousMegabytes, residentMegabytes, watchCpu } from "../processes.mjs";
import { FLAT, figure, ratio } from "./harness/figures.mjs";
import { stageHistory } from "./harness/history.mjs";
import { environment, startOrchai, trackerTickets, watchTrackers } from "./harness/stage.mjs";

const WARM_UP_MS = 5000;
const WATCHING_MS = 20_000;

async function idleEngine(tuleap, { tickets, trackers }) {
  const folder = throwawayFolder("bench");
  const env = environment(folder, "data");
  await stageHistory(folder, env, tickets);
  await watchTrackers(folder, env, tuleap, trackers);
  const engine = startOrchai(env, ["run", "--watch"]);
  await waitFor("the engine", async () => (await orchai(env, ["queue"])).engine_running);
  const ticket = await orchai(env, ["--project", "billing", "solve", "--title", "One more"]);
  assert.equal(ticket.outcome, "fix_ready");
  return engine.pid;
}

export default async function* () {
  const tuleap = await startTuleap();
  await tuleap.add(trackerTickets(100));
  const pids = [
    await idleEngine(tuleap, { tickets: 500, trackers: 3 }),
    await idleEngine(tuleap, { tickets: 5000, trackers: 30 }),
  ];
  await pause(WARM_UP_MS);
  const meters = pids.map((pid) => watchCpu([pid]));
  await pause(WATCHING_MS);
  const [usual, tenfold] = pids.map((pid, index) => ({
    cpu: meters[index](),
    memory: residentMegabytes(pid),
    own: anonymousMegabytes(pid),
  }));

  yield figure("Idle engine, 500 tickets and 3 trackers: memory", usual.memory, { unit: "MB", atMost: 20 });
  yield figure("The same, without the mapped files of the program and its libraries", usual.own, { unit: "MB" });
  yield figure("Idle engine, 500 tickets and 3 trackers: CPU", usual.cpu, { unit: "%", atMost: 0.1 });
  const flat = { against: "a tenth", atMost: FLAT };
  const large = "Idle engine, 5,000 tickets and 30 trackers";
  yield ratio(`${large}: memory`, tenfold.memory, { ...flat, baseline: usual.memory, unit: "MB" });
  yield ratio(`${large}: CPU`, tenfold.cpu, { ...flat, baseline: usual.cpu, unit: "%" });
}
