// Many jobs at once on one worker, with agents that only wait.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { verdict } from "../../demo/shell-agent.mjs";
import { orchai, sampleRepository } from "../../demo/stage.mjs";
import { familyMegabytes, peakMegabytes } from "../../processes.mjs";
import { figure, time } from "./figures.mjs";
import { environment, startOrchai } from "./stage.mjs";

export const JOBS = Number(process.env.ORCHAI_BENCH_JOBS ?? 100);
const WAIT_SECONDS = 60;

/** Returns the seconds that `count` tickets take, and the engine's peak memory and processor time. */
async function run(folder, worker, count) {
  const [env, repository] = [environment(folder, `data-${count}`), join(folder, `shop-${count}`)];
  sampleRepository(repository);
  const script = `date +%s; sleep ${WAIT_SECONDS}; ${verdict({ verdict: "no_change", summary: "Read." })}`;
  await orchai(env, ["worker", "add", "build", ...worker, "--slots", `${count}`]);
  await orchai(env, [
    "project",
    "add",
    repository,
    "--agent",
    `sh -c ${quote(script)}`,
    "--check",
    "",
    "--worker",
    "build",
  ]);
  for (let number = 1; number <= count; number++) await orchai(env, ["ticket", "add", "--title", `Ticket ${number}`]);

  const engine = startOrchai(env, ["run", "--jobs", `${count}`]);
  const used = { megabytes: 0, withLinks: 0, openFiles: 0, cpuSeconds: 0 };
  const meter = setInterval(() => {
    const [user, system] = readFileSync(`/proc/${engine.pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
    used.cpuSeconds = (user + system) / 100;
    used.megabytes = Math.max(used.megabytes, peakMegabytes(engine.pid));
    used.openFiles = Math.max(used.openFiles, readdirSync(`/proc/${engine.pid}/fd`).length);
  }, 200);
  // Reading the memory of a hundred processes takes time, so it is done once, while the agents wait.
  const linkMeter = setTimeout(() => {
    used.withLinks = familyMegabytes(engine.pid);
  }, WAIT_SECONDS * 1000);
  const seconds = (await time(() => once(engine, "exit"))) / 1000;
  clearInterval(meter);
  clearTimeout(linkMeter);

  const starts = [];
  for (let number = 1; number <= count; number++) {
    const ticket = await orchai(env, ["ticket", "show", `T${number}`]);
    assert.equal(ticket.outcome, "no_change");
    starts.push(Number.parseInt(ticket.analyst_report, 10));
  }
  const together = Math.max(...starts.map((at) => starts.filter((it) => it <= at && at < it + WAIT_SECONDS).length));
  return { seconds, together, ...used };
}

/** `worker` has the options of `orchai worker add`. `startUp` is the seconds that the worker itself needs for them. */
export async function* manyJobs(folder, where, worker, startUp = 0) {
  const [one, many] = [await run(folder, worker, 1), await run(folder, worker, JOBS)];
  const name = `${JOBS} jobs of ${WAIT_SECONDS} s ${where}`;
  const ownStartUp = startUp > 0 ? `; the cluster's own start-up: ${startUp.toFixed(1)} s` : "";
  yield {
    ...figure(name, many.seconds, { unit: "s", atMost: 1.5 * one.seconds + startUp }),
    baseline: `one job: ${one.seconds.toFixed(1)} s${ownStartUp}`,
  };
  yield figure(`${name}: running together`, many.together);
  yield {
    ...figure(`${name}: the engine's peak memory`, many.megabytes, { unit: "MB", atMost: 100 }),
    baseline: `one job: ${one.megabytes.toFixed(1)} MB`,
  };
  yield figure(`${name}: memory with its \`ssh\` or \`kubectl\` processes`, many.withLinks, { unit: "MB" });
  yield figure(`${name}: the engine's open files`, many.openFiles);
  yield figure(`${name}: the engine's own processor time`, many.cpuSeconds, { unit: "s" });
}
