// Every check and every test, quickest first.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.mjs";
import { buildApp, cargoScope, setUpTests } from "./setup.mjs";

const onLinux = process.platform === "linux";

function rustTests() {
  if (!onLinux) console.log("Skipped: the integration tests need the sandbox, so they run on Linux only.");
  run("cargo", ["test", ...cargoScope, ...(onLinux ? [] : ["--lib", "--bins", "--test", "bindings"])]);
}

function windowTests() {
  if (!onLinux) {
    console.log("Skipped: the window tests drive WebKitGTK, so they run on Linux only.");
    return;
  }
  const files = readdirSync(join(root, "e2e")).filter((name) => name.endsWith(".test.mjs"));
  run(process.execPath, ["--test", "--test-concurrency=1", ...files.map((name) => join("e2e", name))]);
}

const stages = {
  "Set-up": setUpTests,
  "Rust formatting": () => run("cargo", ["fmt", "--all", "--check"]),
  "JavaScript formatting and lints": () => run("npx", ["biome", "ci", "--error-on-warnings"]),
  "Types of the source": () => run("npx", ["tsc"]),
  "Types of the interface tests": () => run("npx", ["tsc", "--project", "tsconfig.test.json"]),
  "Interface tests": () => run("npx", ["vitest", "run"]),
  Build: buildApp,
  "Rust lints": () => run("cargo", ["clippy", ...cargoScope, "--all-targets", "--", "--deny", "warnings"]),
  "Rust tests, and drift of the generated files": rustTests,
  "Window tests": windowTests,
};

for (const [name, stage] of Object.entries(stages)) {
  console.log(`\n== ${name}`);
  const start = Date.now();
  stage();
  console.log(`== ${name}: passed in ${Math.round((Date.now() - start) / 1000)} s`);
}
