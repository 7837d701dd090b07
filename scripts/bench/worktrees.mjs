// A project with 200 fixes that wait in their worktrees, against one with 20.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { quote } from "shlex";
import { Desktop } from "../../e2e/harness/desktop.mjs";
import { orchai, sampleRepository, throwawayFolder } from "../demo/stage.mjs";
import { startTuleap } from "../demo/tuleap.mjs";
import { built } from "../setup.mjs";
import { LINEAR, ratio, tenfold } from "./harness/figures.mjs";
import { launch, shownAt } from "./harness/launch.mjs";
import { environment, instantAgent, trackerTickets } from "./harness/stage.mjs";

async function project(count) {
  const folder = throwawayFolder("bench");
  const env = environment(folder, "data");
  const tuleap = await startTuleap();
  await tuleap.add(trackerTickets(count).map((ticket) => ({ ...ticket, status: "Nouveau" })));
  sampleRepository(join(folder, "billing"));
  const add = [
    "project",
    "add",
    join(folder, "billing"),
    "--agent",
    instantAgent(folder),
    "--sandbox",
    "off",
    "--check",
    "",
  ];
  const { id } = await orchai(env, add);
  await orchai(env, ["settings", "--review-cap", "none"]);
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  await orchai(env, ["tracker", "add", tuleap.trackerUrl, "--backlog"]);
  await orchai(env, ["run", "--jobs", "4"]);
  assert.equal((await orchai(env, ["worktree", "list"])).length, count);
  return { id, env };
}

/** Puts a `git` that counts its runs first on the desktop's PATH. */
function countGit(desktop) {
  const tally = join(desktop.folder, "tally");
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  writeFileSync(tally, "");
  desktop.install("git", `printf . >> ${quote(tally)}\nexec ${quote(git)} "$@"`);
  return () => readFileSync(tally).length;
}

/** From the launch until the project's dashboard is shown, and no git has started for two seconds. */
async function gitProcesses(desktop, soFar, { id, env }) {
  const before = soFar();
  desktop.env.ORCHAI_HOME = env.ORCHAI_HOME;
  const { driver } = await launch(desktop, built("orchai-desktop"));
  try {
    await shownAt(driver, "Ticket ");
    await driver.executeScript("location.hash = arguments[0]", `#/projects/${id}`);
    await shownAt(driver, "orchai/");
    for (let seen; seen !== soFar(); await pause(2000)) seen = soFar();
  } finally {
    await driver.quit();
  }
  return soFar() - before;
}

export default async function* () {
  const projects = [await project(20), await project(200)];

  const desktop = new Desktop();
  await desktop.start();
  const soFar = countGit(desktop);
  const baseline = await gitProcesses(desktop, soFar, projects[0]);
  const processes = await gitProcesses(desktop, soFar, projects[1]);
  await desktop.stop();
  yield ratio("200 worktrees: git processes to launch and open the dashboard", processes, {
    baseline,
    against: "a tenth",
    atMost: 1,
  });

  yield tenfold("200 worktrees: solving one more ticket", projects, LINEAR, async ({ env }) => {
    assert.equal((await orchai(env, ["solve", "--title", "One more"])).outcome, "fix_ready");
  });
  yield tenfold(
    "200 worktrees: `orchai worktree list`, which looks for edits in each",
    projects,
    LINEAR,
    ({ env }) => orchai(env, ["worktree", "list"]),
    3,
  );
}
