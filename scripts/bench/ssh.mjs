// Jobs on a real sshd of this machine: a second job on 20,000 files, and many jobs at once.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { quote } from "shlex";
import { waitFor } from "../../e2e/harness/wait.mjs";
import { freePort } from "../../e2e/harness/window.mjs";
import { verdict } from "../demo/shell-agent.mjs";
import { orchai, throwawayFolder } from "../demo/stage.mjs";
import { root } from "../run.mjs";
import { built } from "../setup.mjs";
import { ratio, repeat } from "./harness/figures.mjs";
import { largeRepository } from "./harness/large-repository.mjs";
import { manyJobs } from "./harness/many-jobs.mjs";
import { environment, startOrchai } from "./harness/stage.mjs";

/** Returns the options that add the worker, and a count of the bytes that it has been sent. */
async function startWorker(folder) {
  const [port, sent] = [await freePort(), { bytes: 0 }];
  const sshd = spawn("bash", [join(root, "scripts", "sshd.sh"), folder, `${port}`], { stdio: ["pipe", "pipe", 2] });
  await once(sshd.stdout, "data");
  const counter = createServer({ noDelay: true }, (client) => {
    const server = connect({ port, host: "127.0.0.1", noDelay: true });
    client.on("data", (chunk) => {
      sent.bytes += chunk.length;
    });
    for (const socket of [client, server]) socket.on("error", () => {});
    client.pipe(server).pipe(client);
  });
  await once(counter.listen(0, "127.0.0.1"), "listening");
  const config = join(folder, "counted-config");
  writeFileSync(config, `Port ${counter.address().port}\n${readFileSync(join(folder, "config"))}`);
  return { options: ["--ssh", "worker", "--ssh-config", config, "--program", built("orchai")], sent };
}

async function* secondJob(folder, { options, sent }) {
  const { repository, git, advance } = largeRepository(folder);
  const agent = `sh -c ${quote(`date +%s%3N; ${verdict({ verdict: "no_change", summary: "Read." })}`)}`;
  const [here, there] = [environment(folder, "here"), environment(folder, "there")];
  await orchai(there, ["worker", "add", "build", ...options]);
  await orchai(there, ["project", "add", repository, "--agent", agent, "--check", "", "--worker", "build"]);
  git("clone", "--quiet", "--no-local", ".", join(folder, "second-clone"));
  await orchai(here, ["project", "add", join(folder, "second-clone"), "--agent", agent, "--check", ""]);

  let tickets = 0;
  async function solve(env) {
    const before = sent.bytes;
    const ticket = await orchai(env, ["solve", "--title", `Ticket ${++tickets}`]);
    assert.equal(ticket.outcome, "no_change");
    const start = Number.parseInt(ticket.analyst_report, 10) - Date.parse(ticket.detected_at);
    return { start, kilobytes: (sent.bytes - before) / 1000 };
  }
  const series = () =>
    repeat(7, async () => {
      advance(`version ${tickets}`);
      return { here: await solve(here), there: await solve(there) };
    });
  const starts = (runs) => [
    runs.map((run) => run.there.start),
    { baseline: runs.map((run) => run.here.start), against: "on this machine", unit: "ms", atMost: 1.5 },
  ];

  await solve(here);
  const first = await solve(there);
  const alone = await series();
  const bytes = { baseline: first.kilobytes, against: "the first job", unit: "kB", atMost: 0.01 };
  yield ratio(
    "SSH, 20,000 files of which 100 changed: bytes sent",
    alone.map((run) => run.there.kilobytes),
    bytes,
  );
  yield ratio("The same: queued to analyst started, with a new connection", ...starts(alone));

  const engines = [here, there].map((env) => startOrchai(env, ["run", "--watch"]));
  for (const env of [here, there])
    await waitFor("the engine", async () => (await orchai(env, ["queue"])).engine_running);
  await solve(there);
  yield ratio("The same, in an engine that ran a job just before", ...starts(await series()));
  for (const engine of engines) engine.kill();
}

export default async function* () {
  const folder = throwawayFolder("bench");
  const worker = await startWorker(join(folder, "worker"));
  yield* secondJob(folder, worker);
  yield* manyJobs(folder, "over SSH", worker.options);
}
