// Running programs from the repository's root, with their output on the terminal.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

export function fail(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/** Runs a program, and ends this process if it fails. */
export function run(program, args, { cwd = root, env = {} } = {}) {
  // On Windows, npm and npx are batch files, which only a shell can start.
  const shell = process.platform === "win32" && ["npm", "npx"].includes(program);
  const { status, error } = spawnSync(program, args, { cwd, shell, stdio: "inherit", env: { ...process.env, ...env } });
  if (status !== 0) {
    fail(`Failed: ${[program, ...args].join(" ")}${error ? ` (${error.message})` : ""}`);
  }
}

/** Starts a program, which is stopped if this process ends first. Resolves to what failed, or to null. */
async function start([program, args, { env } = {}]) {
  const child = spawn(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } });
  process.once("exit", () => child.kill());
  const [code] = await once(child, "close");
  return code === 0 ? null : `Failed: ${[program, ...args].join(" ")}`;
}

/**
 * Runs several lists of programs at once, each list in its order. The first program of each has started when this
 * returns. Every program runs to its end, and then this process ends if any has failed.
 */
export async function runTogether(...lists) {
  const failures = [];
  await Promise.all(
    lists.map(async (commands) => {
      for (const command of commands) failures.push(await start(command));
    }),
  );
  if (failures.some(Boolean)) fail(failures.filter(Boolean).join("\n"));
}

/** What a program prints, or null if it is missing or fails. */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout : null;
}

/**
 * Writes `text` to a child process and closes its input. The child may have exited without reading it, which is not a
 * failure in itself: its exit code tells.
 */
export function endInput(child, text = "") {
  child.stdin.on("error", (error) => {
    if (!["EPIPE", "EOF", "ECONNRESET", "ENOTCONN"].includes(error.code)) throw error;
  });
  return new Promise((resolve) => child.stdin.end(text, resolve));
}
