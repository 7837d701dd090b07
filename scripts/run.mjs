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

/** Runs several programs at once, each to its end, and ends this process if any has failed. */
export async function runTogether(commands) {
  const codes = await Promise.all(
    commands.map(async ([program, args, { env } = {}]) => {
      const child = spawn(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } });
      return (await once(child, "close"))[0];
    }),
  );
  const failed = commands.filter((_, index) => codes[index] !== 0);
  if (failed.length > 0) fail(failed.map(([program, args]) => `Failed: ${[program, ...args].join(" ")}`).join("\n"));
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
