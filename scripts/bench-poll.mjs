// Times the first reading of a tracker of 5,000 tickets, and a quiet poll after it. Build first: `cargo build`.
import assert from "node:assert/strict";
import { cpus } from "node:os";
import { join } from "node:path";
import { EXAMPLE_FILTER, orchai, sampleRepository, throwawayFolder } from "./demo/stage.mjs";
import { startTuleap } from "./demo/tuleap.mjs";

const TICKETS = 5000;
const RUNS = 5;

const folder = throwawayFolder("bench");
sampleRepository(join(folder, "billing"));
const tuleap = await startTuleap();
const paragraph = "The total of the invoice is **one cent** short when the tax has to be rounded. ".repeat(6);
await tuleap.add(
  Array.from({ length: TICKETS }, (_, age) => ({
    title: `Ticket ${age}`,
    description: `<p>${paragraph}</p>`.repeat(4),
    format: age % 4 === 0 ? "html" : "commonmark",
    status: age % 2 === 0 ? "Nouveau" : "Résolu",
    owner: "developer",
    severity: "Majeure",
    modified: new Date(Date.now() - (age + 1) * 3600_000),
  })),
);

async function measure(env, args) {
  await tuleap.takeRequests();
  const start = performance.now();
  await orchai(env, args);
  const ms = Math.round(performance.now() - start);
  const requests = await tuleap.takeRequests();
  return { ms, requests: requests.length, bytes: requests.reduce((sum, request) => sum + request.answer_bytes, 0) };
}

const results = { "first poll (tracker add)": [], "quiet poll": [] };
const [first, quiet] = Object.values(results);
for (let run = 0; run < RUNS; run++) {
  const env = { ...process.env, ORCHAI_HOME: join(folder, `data-${run}`), ORCHAI_KEY_STORE: "file" };
  await orchai(env, ["project", "add", join(folder, "billing")]);
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  first.push(await measure(env, ["tracker", "add", tuleap.trackerUrl, ...EXAMPLE_FILTER]));
  quiet.push(await measure(env, ["poll"]));
  assert.equal((await orchai(env, ["tracker", "list"]))[0].ticket_count, 0);
}
tuleap.stop();

console.log(`${TICKETS} tickets, ${RUNS} runs, ${cpus().length} × ${cpus()[0].model}`);
for (const [name, runs] of Object.entries(results)) {
  runs.sort((a, b) => a.ms - b.ms);
  const { ms, requests, bytes } = runs[Math.floor(RUNS / 2)];
  console.log(`${name}: median ${ms} ms (${runs[0].ms} to ${runs.at(-1).ms}), ${requests} requests, ${bytes} bytes`);
}
