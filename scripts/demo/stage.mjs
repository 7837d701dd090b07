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

/** It is removed when this process exits. Not under /tmp, which the sandbox replaces. */
export function throwawayFolder(name) {
  const parent = join(root, "target", "tmp");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, `${name}-`));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** Makes the sample repository, and returns a function that runs git in it, with none of the user's configuration. */
export function sampleRepository(path) {
  cpSync(samplePath("repository"), path, { recursive: true });
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: devNull };
  const git = (...args) => execFileSync("git", args, { cwd: path, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  git("init", "--initial-branch=main");
  git("config", "user.name", "Sample Developer");
  git("config", "user.email", "developer@example.test");
  git("config", "commit.gpgsign", "false");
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
 * Gives the data folder of `env` the demo's project, with its tickets queued. Returns the repository.
 * `pace` is the milliseconds that its agent takes for a report: by default, slow enough to be watched.
 */
export async function stageDemo({ folder, env, tuleap, pace = 1500 }) {
  const repository = join(folder, "billing");
  const git = sampleRepository(repository);
  git("branch", "release");
  const node = quote(process.execPath);
  await orchai(env, [
    ...["project", "add", repository, "--name", "Demo: Billing"],
    ...["--agent", `${node} ${quote(samplePath("agent.mjs"))} ${pace}`],
    ...["--check", "node --test --test-reporter=spec"],
  ]);
  const queued = [...cases, ...morningCases].map(({ ticket }) => ticket);
  await tuleap.add([...backlog, ...bystanders, ...queued, printing.ticket]);
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  await orchai(env, [
    "tracker",
    "add",
    tuleap.trackerUrl,
    ...EXAMPLE_FILTER,
    "--queue",
    queued.map(({ id }) => id).join(),
  ]);
  // Only planned here, so that its subtasks run in the window.
  const large = `${tuleap.url}/plugins/tracker/?aid=${printing.ticket.id}`;
  const { id } = await orchai(env, ["architect", large, "--split-by", `${parts.length}`, "--orchestrate", "--dry-run"]);
  await orchai(env, ["ticket", "approve", id]);
  return repository;
}
