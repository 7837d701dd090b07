// Running commands for the evidence benchmark, and measuring what they cost.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { root } from "../../run.mjs";

export const CACHE = join(root, "target", "bench-evidence");

/** The user's environment, less what `npm run` adds: it would lend Orchai's own tools and settings to the projects. */
const userEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$|NODE_CHANNEL)/.test(name))),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: devNull,
};

/** Runs a program to its end, whatever its exit code. */
export function attempt(cwd, [program, ...args], env = {}) {
  const options = {
    cwd,
    env: { ...userEnvironment, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    timeout: 1_200_000,
  };
  const { status, stdout, stderr, error } = spawnSync(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  if (error) throw new Error(`${program} did not run to its end in ${cwd}: ${error.message}`);
  return { status, stdout, stderr };
}

/** Runs a program that must succeed, and returns what it prints. */
export function succeed(cwd, command, env) {
  const { status, stdout, stderr } = attempt(cwd, command, env);
  if (status !== 0) throw new Error(`${command.join(" ")} failed in ${cwd}:\n${(stdout + stderr).slice(-3000)}`);
  return stdout;
}

export const sh = (line) => ["sh", "-c", line];

export const git = (cwd, ...args) => succeed(cwd, ["git", ...args]);

/** Like `attempt`, with `cpu`: the user and system seconds of the program and of all that it started. */
export function timed(cwd, command, env) {
  const file = join(CACHE, `cpu-${process.pid}`);
  const script = fileURLToPath(new URL("cpu-time.py", import.meta.url));
  const result = attempt(cwd, ["python3", script, file, ...command], env);
  const cpu = Number(readFileSync(file, "utf8"));
  rmSync(file);
  return { ...result, cpu };
}

/** The bytes on disk under the folders. A file with several names counts once. */
export function diskUse(...folders) {
  const { stdout } = attempt(root, ["du", "--summarize", "--total", "--block-size=1", ...folders]);
  return Number(stdout.match(/^(\d+)\ttotal$/m)[1]);
}
