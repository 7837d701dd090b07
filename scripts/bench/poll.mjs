// The first reading of a tracker of 5,000 tickets, and a poll that finds nothing changed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { EXAMPLE_FILTER, orchai, sampleRepository, throwawayFolder } from "../demo/stage.mjs";
import { startTuleap } from "../demo/tuleap.mjs";
import { figure, ratio, repeat, time } from "./harness/figures.mjs";
import { environment, trackerTickets } from "./harness/stage.mjs";

export default async function* () {
  const folder = throwawayFolder("bench");
  sampleRepository(join(folder, "billing"));
  const tuleap = await startTuleap();
  await tuleap.add(trackerTickets(5000));

  async function measure(env, args) {
    await tuleap.takeRequests();
    const ms = await time(() => orchai(env, args));
    const requests = await tuleap.takeRequests();
    const kB = requests.reduce((sum, request) => sum + request.answer_bytes, 0) / 1000;
    return { ms, requests: requests.length, kB };
  }

  const runs = await repeat(3, async (run) => {
    const env = environment(folder, `data-${run}`);
    await orchai(env, ["project", "add", join(folder, "billing")]);
    await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
    const first = await measure(env, ["tracker", "add", tuleap.trackerUrl, ...EXAMPLE_FILTER]);
    const quiet = await measure(env, ["poll"]);
    assert.equal((await orchai(env, ["tracker", "list"]))[0].ticket_count, 0);
    return { first, quiet };
  });
  const of = (poll, key) => runs.map((run) => run[poll][key]);
  yield figure("First poll of 5,000 tickets", of("first", "ms"), { unit: "ms", atMost: 5000 });
  yield figure("Poll of 5,000 unchanged tickets: requests", of("quiet", "requests"), { atMost: 2 });
  yield ratio("Poll of 5,000 unchanged tickets: bytes", of("quiet", "kB"), {
    baseline: of("first", "kB"),
    against: "the first poll",
    unit: "kB",
    atMost: 0.01,
  });
}
