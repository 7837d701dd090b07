// The memory that an agent's output costs: the peak of `orchai solve` with 1 GB of it, less the peak with none.
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { orchai, sampleRepository, throwawayFolder } from "../demo/stage.mjs";
import { peakMegabytes } from "../processes.mjs";
import { figure } from "./harness/figures.mjs";
import { environment, instantAgent, startOrchai } from "./harness/stage.mjs";

const LONG_LINE_OF_INVALID_UTF8 = String.raw`head -c 20000000 /dev/zero | tr '\0' '\377'; echo`;
const SHORT_LINES = "yes 'a line of a build that goes on and on' | head -c 980000000; echo";

async function peak(noise) {
  const folder = throwawayFolder("bench");
  sampleRepository(join(folder, "billing"));
  const env = environment(folder, "data");
  await orchai(env, ["project", "add", join(folder, "billing"), "--agent", instantAgent(folder, noise), "--check", ""]);
  const solve = startOrchai(env, ["solve", "--title", "Noise"]);
  let megabytes = 0;
  while (solve.exitCode === null && solve.signalCode === null) {
    megabytes = Math.max(megabytes, peakMegabytes(solve.pid));
    await pause(5);
  }
  assert.equal((await orchai(env, ["ticket", "show", "T1"])).outcome, "fix_ready");
  return megabytes;
}

export default async function* () {
  const added = (await peak(`${LONG_LINE_OF_INVALID_UTF8}; ${SHORT_LINES}`)) - (await peak(":"));
  yield figure("Memory added by 1 GB of agent output", added, { unit: "MB", atMost: 20 });
}
