// Every check and every test, quickest first.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { inCluster, whyNoCluster } from "./cluster.mjs";
import { installFromConda } from "./conda.mjs";
import { checkPlatforms, installToolchain } from "./platforms.mjs";
import { conditionalTests } from "./requirements.mjs";
import { fail, root, run, runTogether } from "./run.mjs";
import { buildUi, cargoScope, hasNodeForAcpAgents, pythonTool, setUpTestBuild, setUpTestTools } from "./setup.mjs";
import { slowVariants } from "./slow-tests.mjs";

const full = process.argv.includes("--full");

/** Clippy compiles the workspace as it lints it. `cargo clippy` would go through every dependency a second time. */
const clippy = { RUSTC_WORKSPACE_WRAPPER: "clippy-driver", CLIPPY_ARGS: "-Dwarnings" };

const cargo = (...args) => ["cargo", args, { env: clippy }];

/** The tests with this in their names need the cluster of cluster.mjs around them. */
const clusterFilter = "in_a_cluster";

/** Leaves out the Architect's tests on a fake GitHub, each of which repeats one with local delivery. */
const localDelivery = ["--skip", "::github"];

async function stage(name, work) {
  console.log(`\n== ${name}`);
  const start = Date.now();
  await work();
  console.log(`== ${name}: passed in ${Math.round((Date.now() - start) / 1000)} s`);
}

/** The other stages here wait on the network or use one core, so the build runs beside them. */
async function build() {
  buildUi();
  const built = runTogether([cargo("build", ...cargoScope, "--lib", "--bins", "--tests", "--examples")]);
  await stage("Set-up of the tests' tools", () => setUpTestTools({ full }));
  await stage("Python and PHP formatting and lints", lintHooks);
  await lintWorkflows();
  await stage("Tests of the release script", () => run(process.execPath, ["--test", "scripts/release-files.test.mjs"]));
  await stage("Interface tests", () => run("npx", ["vitest", "run"]));
  await built;
}

/** The two suites run side by side, and on more threads than cores, since each spends much of its time waiting. */
async function tests() {
  const rust = ["test", ...cargoScope];
  if (process.platform !== "linux") {
    console.log("Skipped: the window tests, and the integration tests outside `portable`. They need Linux.");
    await runTogether([
      cargo(...rust, "--no-fail-fast", "--lib", "--bins", "--test", "bindings"),
      cargo(...rust, "--test", "suite", "--", ...localDelivery),
    ]);
    return;
  }
  const files = readdirSync(join(root, "e2e")).filter((name) => name.endsWith(".test.mjs"));
  const window = ["--test", "--test-reporter=spec", "--test-concurrency=1", ...files.map((name) => join("e2e", name))];
  const { all, runnable, others } = conditionalTests();
  const needNewerNode = hasNodeForAcpAgents() ? [] : ["::kimi", "::qwen"];
  const skips = [clusterFilter, ...all, ...(full ? needNewerNode : slowVariants)].flatMap((filter) => [
    "--skip",
    filter,
  ]);
  const threads = `--test-threads=${availableParallelism() + 1}`;
  const suite = [...rust, "--tests", "--", "--skip", clusterFilter];
  await runTogether(
    [cargo(...rust, "--no-fail-fast", "--", threads, ...skips, ...(full ? ["--include-ignored"] : []))],
    [
      [process.execPath, window, { env: { ORCHAI_TEST_FULL: full ? "1" : "" } }],
      // The window tests end well before the Rust suite.
      ...(runnable.length > 0 ? [cargo(...suite, "--test-threads=2", "--ignored", ...runnable)] : []),
    ],
  );
  if (!full) console.log(`Skipped, as only \`npm test -- --full\` runs them:\n  ${slowVariants.join("\n  ")}`);
  if (others.length > 0) run("cargo", [...suite, ...others], { env: clippy });
}

/** The program that holds the command line's integration tests. It is already built, so cargo only names it. */
function suiteProgram(crate) {
  const args = ["test", ...cargoScope, "--no-run", "--message-format", "json"];
  const { status, stdout } = spawnSync("cargo", args, {
    cwd: root,
    env: { ...process.env, ...clippy },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) fail(`Failed: cargo ${args.join(" ")}`);
  const suite = stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line))
    .find((built) => built.executable && built.target.src_path === join(crate, "tests", "suite", "main.rs"));
  return suite?.executable ?? fail(`Cargo built no test suite in ${crate}.`);
}

/** They run alone, as the cluster's own programs keep a small machine busy. */
async function clusterTests() {
  const reason = full ? whyNoCluster() : "only `npm test -- --full` runs them";
  if (reason) return console.log(`\nSkipped the Kubernetes tests (${clusterFilter}): ${reason}.`);
  await stage("Rust tests in a Kubernetes cluster", async () => {
    const cwd = join(root, "src-tauri", "crates", "cli");
    const code = await inCluster(suiteProgram(cwd), ["--ignored", clusterFilter, "--test-threads=2"], { cwd });
    if (code !== 0) fail("Failed: the tests in a Kubernetes cluster");
  });
}

/** The hooks that Orchai loads into test runners. Their tools are installed on Linux only. */
function lintHooks() {
  if (process.platform !== "linux") return console.log("Skipped: the tools are installed on Linux only.");
  run(pythonTool("ruff"), ["format", "--check"]);
  run(pythonTool("ruff"), ["check"]);
  run("php", ["-l", "src-tauri/crates/runner/src/evidence/runners/hooks/phpunit.php"]);
}

async function lintWorkflows() {
  const folder = join(root, "test-runners", ".actionlint");
  const reason = installFromConda(folder, ["actionlint=1.7.12"]);
  if (reason) return console.log(`\nSkipped the lint of the GitHub workflows: ${reason}.`);
  await stage("GitHub workflows, with actionlint", () => run(join(folder, "bin", "actionlint"), []));
}

/** What Linux can tell of Windows and macOS. */
async function otherSystems() {
  if (process.platform !== "linux") return;
  if (!full) return console.log("\nSkipped the checks for Windows and macOS: only `npm test -- --full` runs them.");
  await stage("The portable tests, with no sandbox", () => {
    const args = ["test", ...cargoScope, "--tests", "--", "portable::", ...localDelivery];
    run("cargo", args, { env: { ...clippy, ORCHAI_TEST_NO_SANDBOX: "1" } });
  });
  const reason = installToolchain();
  if (reason) return console.log(`\nSkipped the check for Windows and macOS: ${reason}.`);
  await stage("Types and lints for Windows and macOS", () => checkPlatforms());
}

await stage("Set-up of the build", () => setUpTestBuild({ full }));
await stage("Rust formatting", () => run("cargo", ["fmt", "--all", "--check"]));
await stage("JavaScript formatting and lints", () => run("npx", ["biome", "ci", "--error-on-warnings"]));
await stage("Types of the source", () => run("npx", ["tsc"]));
await stage("Types of the interface tests", () => run("npx", ["tsc", "--project", "tsconfig.test.json"]));
await stage("Build, and clippy with warnings denied", build);
await stage("Rust tests, drift of the generated files, and window tests", tests);
await clusterTests();
await otherSystems();
