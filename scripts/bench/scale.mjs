// Commands at the usual size and at ten times it: of the history, and of the trackers.
import assert from "node:assert/strict";
import { orchai, throwawayFolder } from "../demo/stage.mjs";
import { startTuleap } from "../demo/tuleap.mjs";
import { FLAT, LINEAR, tenfold } from "./harness/figures.mjs";
import { stageHistory } from "./harness/history.mjs";
import { environment, trackerTickets, watchTrackers } from "./harness/stage.mjs";

async function history(tickets) {
  const folder = throwawayFolder("bench");
  const env = environment(folder, "data");
  await stageHistory(folder, env, tickets);
  return env;
}

async function trackers(tuleap, count) {
  const folder = throwawayFolder("bench");
  const env = environment(folder, "data");
  await watchTrackers(folder, env, tuleap, count);
  return env;
}

export default async function* () {
  const histories = [await history(5000), await history(50_000)];
  yield tenfold("50,000 tickets: `orchai queue`", histories, FLAT, (env) => orchai(env, ["queue"]));
  yield tenfold("50,000 tickets: solving one more", histories, FLAT, async (env) => {
    assert.equal((await orchai(env, ["solve", "--title", "One more"])).outcome, "fix_ready");
  });
  yield tenfold("50,000 tickets: `orchai stats` over all of them", histories, LINEAR, (env) => orchai(env, ["stats"]));

  const tuleap = await startTuleap();
  await tuleap.add(trackerTickets(100));
  const watchers = [await trackers(tuleap, 3), await trackers(tuleap, 30)];
  yield tenfold("30 trackers: `orchai poll`", watchers, LINEAR, (env) => orchai(env, ["poll"]));
}
