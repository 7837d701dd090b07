// Throwaway things to run Orchai on: a folder, the sample repository, and the demo's project in them.
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { quote } from "shlex";
import { endInput, root } from "../run.mjs";
import { built } from "../setup.mjs";
import { parts, printing } from "./architect-case.mjs";
import { bystanders, cases } from "./cases.mjs";
import { backlog, morningCases } from "./morning-cases.mjs";

export const EXAMPLE_FILTER = ["--where", "status=Nouveau,A traiter", "--where", "assigned_to=Team Maintenance"];

export const samplePath = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The command of the demo's agent. `pace` is the milliseconds that it takes for a report. */
export const demoAgent = (pace) => `${quote(process.execPath)} ${quote(samplePath("agent.mjs"))} ${pace}`;

export const DEMO_CHECK = ["--check", "node --test --test-reporter=spec"];

/** It is removed when this process exits. Not under /tmp, which the sandbox replaces. */
export function throwawayFolder(name) {
  const parent = join(root, "target", "tmp");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, `${name}-`));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Makes an empty repository, and returns a function that runs git in it, with none of the user's configuration. */
export function newRepository(path) {
  mkdirSync(path, { recursive: true });
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: devNull };
  const git = (...args) => execFileSync("git", args, { cwd: path, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  git("init", "--initial-branch=main");
  git("config", "user.name", "Sample Developer");
  git("config", "user.email", "developer@example.test");
  git("config", "commit.gpgsign", "false");
  return git;
}

/** Makes the sample repository, and returns a function that runs git in it. */
export function sampleRepository(path) {
  const git = newRepository(path);
  cpSync(samplePath("repository"), path, { recursive: true });
  git("add", ".");
  git("commit", "--message", "Bill orders");
  return git;
}

/** Runs the `orchai` command, which must succeed, and returns what it prints with --json. */
export async function orchai(env, args, input = "") {
  const running = promisify(execFile)(built("orchai"), ["--json", ...args], { env, maxBuffer: 2 ** 28 });
  endInput(running.child, input);
  return JSON.parse((await running).stdout);
}

/**
 * Gives the data folder of `env` the demo's project, with its tickets queued.
 * By default, its agent's `pace` is slow enough to be watched.
 */
export async function stageDemo({ folder, env, tuleap, pace = 1500 }) {
  const repository = join(folder, "billing");
  const git = sampleRepository(repository);
  git("branch", "release");
  const name = "Demo: Billing";
  const inProject = (args) => orchai(env, ["--project", name, ...args]);
  // One fix has dozens of parts, and testing each would hold up the other tickets.
  const options = ["--agent", demoAgent(pace), ...DEMO_CHECK, "--parts-budget", "0"];
  await orchai(env, ["project", "add", repository, "--name", name, ...options]);
  const queued = [...cases, ...morningCases].map(({ ticket }) => ticket);
  await tuleap.add([...backlog, ...bystanders, ...queued, printing.ticket]);
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  await inProject([
    "tracker",
    "add",
    tuleap.trackerUrl,
    ...EXAMPLE_FILTER,
    "--queue",
    queued.map(({ id }) => id).join(),
  ]);
  // Only planned here, so that its subtasks run in the window.
  const large = `${tuleap.url}/plugins/tracker/?aid=${printing.ticket.id}`;
  const { id } = await inProject(["architect", large, "--split-by", `${parts.length}`, "--orchestrate", "--dry-run"]);
  await inProject(["ticket", "approve", id]);
}
