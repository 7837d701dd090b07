// From a fresh clone to built programs. Each part does nothing when it is already done.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, outputOf, root, run } from "./run.mjs";
import { ensureSystemPackages, forApp, forBenchmarks, forTests } from "./system-packages.mjs";

/** Every cargo command takes these, so all of them share one build of the dependencies. */
export const cargoScope = ["--workspace", "--locked", "--features", "orchai-desktop/embedded-ui"];

/** Where `buildApp` puts the programs of a profile. */
export function programsOf(profile) {
  return resolve(root, process.env.CARGO_TARGET_DIR ?? "target", profile);
}

/** The path of a program of the debug build, or of the folder that ORCHAI_PROGRAMS names. */
export function built(name) {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  return resolve(process.env.ORCHAI_PROGRAMS ?? programsOf("debug"), file);
}

export function setUpApp() {
  setUp(forApp);
}

export function setUpBenchmarks() {
  setUp(forBenchmarks);
}

export function setUpTests() {
  setUp(forTests);
  if (process.platform !== "linux") return;
  // Its lock file lists OpenCode's builds for Linux only, which `ci` refuses. This keeps to the lock file all the same.
  ensureNpmPackages("agent-clis", ["install", "--no-save"]);
}

export function buildUi() {
  run("npx", ["vite", "build", "--logLevel", "warn"]);
}

/** Builds the window, the command line and the test programs. The examples are the benchmarks' baselines. */
export function buildApp({ release = false, examples = false } = {}) {
  buildUi();
  run("cargo", [
    "build",
    ...cargoScope,
    ...(release ? ["--release"] : []),
    ...(examples ? ["--bins", "--examples"] : []),
  ]);
}

function setUp(systemPackages) {
  if (outputOf("cargo", ["--version"]) === null) {
    fail("Rust is missing. Install it from https://rustup.rs, open a new terminal, then run the command again.");
  }
  ensureSystemPackages(systemPackages);
  ensureNpmPackages(".", ["ci"]);
}

function ensureNpmPackages(folder, command) {
  const cwd = join(root, folder);
  const lockFile = readFileSync(join(cwd, "package-lock.json"));
  const wanted = createHash("sha256").update(lockFile).digest("hex");
  const stamp = join(cwd, "node_modules", ".installed-lock");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  console.log(`Installing the npm packages of ${join(folder, "package-lock.json")}`);
  run("npm", [...command, "--include=dev", "--no-audit", "--no-fund"], { cwd });
  writeFileSync(stamp, wanted);
}
