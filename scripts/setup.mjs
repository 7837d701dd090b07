// From a fresh clone to built programs. Each part does nothing when it is already done.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { installFromConda } from "./conda.mjs";
import { fail, outputOf, root, run } from "./run.mjs";
import {
  ensureSshServer,
  ensureSystemPackages,
  forApp,
  forBenchmarks,
  forFullTests,
  forTests,
} from "./system-packages.mjs";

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
  setUpTestBuild({ full: false });
  setUpTestTools({ full: false });
}

/** The part of the tests' setup that must end before the build starts. */
export function setUpTestBuild({ full }) {
  setUp(full ? forFullTests : forTests);
}

/** The programs that the tests run. The build needs none of them. */
export function setUpTestTools({ full }) {
  ensureNpmPackages("src-tauri/crates/testkit", ["ci"]);
  if (process.platform !== "linux") return;
  ensureNpmPackages("test-runners", ["ci"]);
  ensurePythonPackages();
  ensureSshServer();
  ensureGitea();
  if (full && outputOf("cargo", ["nextest", "--version"]) === null)
    run("cargo", ["install", "--locked", "cargo-nextest"]);
  if (full) buildFirstRelease();
  // Its lock file lists OpenCode's builds for Linux only, which `ci` refuses. This keeps to the lock file anyway.
  ensureNpmPackages("agent-clis", ["install", "--no-save"]);
  if (full) ensureAcpAgents();
}

const acpNode = join(root, "agent-clis", "acp", ".node");

/** Whether there is a Node on which Kimi Code and Qwen Code run. */
export function hasNodeForAcpAgents() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  return major > 22 || (major === 22 && minor >= 19) || existsSync(join(acpNode, "bin", "node"));
}

function ensureAcpAgents() {
  ensureNpmPackages("agent-clis/acp", ["install", "--no-save", "--ignore-scripts"]);
  if (hasNodeForAcpAgents()) return;
  const reason = installFromConda(acpNode, ["nodejs=22"]);
  if (reason) console.log(`Kimi Code and Qwen Code will be skipped, for lack of Node 22.19: ${reason}.`);
}

/** Builds the command line of release 0.1.0 from the repository's history, for the tests of an upgrade. */
function buildFirstRelease() {
  const cwd = resolve(programsOf("debug"), "..", "releases", "0.1.0");
  if (existsSync(join(cwd, "target", "debug", "orchai"))) return;
  mkdirSync(cwd, { recursive: true });
  run("git", ["archive", "--output", join(cwd, "source.tar"), "f21412a"]);
  run("tar", ["--extract", "--file", "source.tar"], { cwd });
  run("cargo", ["build", "--locked", "--package", "orchai", "--target-dir", "target"], { cwd });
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

/** A program of the Python environment that the tests use. */
export const pythonTool = (name) => join(root, "test-runners", ".venv", "bin", name);

function ensurePythonPackages() {
  const cwd = join(root, "test-runners");
  const wanted = readFileSync(join(cwd, "requirements.txt"), "utf8");
  const stamp = join(cwd, ".venv", ".installed-requirements");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  // The tests run with an empty home folder, where a Python of pyenv's would not be found.
  run("/usr/bin/python3", ["-m", "venv", "--clear", ".venv"], { cwd });
  run(pythonTool("pip"), ["install", "--quiet", "--requirement", "requirements.txt"], { cwd });
  writeFileSync(stamp, wanted);
}

/** Whether the real Gitea that some tests run against is installed. */
export const hasGitea = () => existsSync(join(root, "test-runners", ".gitea", "bin", "gitea"));

/** The other tests don't need Gitea, so the setup goes on without it. */
function ensureGitea() {
  const reason = installFromConda(join(root, "test-runners", ".gitea"), ["gitea=1.25.5"]);
  if (reason) console.log(`The Gitea tests will be skipped: ${reason}.`);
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
