// Type-checks and lints the whole workspace for Windows and macOS, from Linux. Nothing is linked or run.
//
// The C libraries are not compiled: the programs in platforms/ write empty files in their place. That, and another
// compiler, are why these checks have a target folder of their own.
import { delimiter, join } from "node:path";
import { installFromConda } from "./conda.mjs";
import { root, runTogether } from "./run.mjs";

export const targets = { windows: "x86_64-pc-windows-msvc", macos: "aarch64-apple-darwin" };

/** conda-forge has no standard library of Rust 1.95 for macOS. */
const version = "1.96.0";

const folder = join(root, "test-runners", ".platforms");
const toolchain = join(folder, "rust");
const standIn = (name) => join(root, "scripts", "platforms", name);

/** Installs Rust with both systems' standard libraries. Returns why it could not, or null. */
export function installToolchain() {
  const packages = ["rust", ...Object.values(targets).map((target) => `rust-std-${target}`)];
  return installFromConda(
    toolchain,
    packages.map((name) => `${name}=${version}`),
  );
}

/** Checks each of `systems`, and then ends this process if any has an error or a warning. */
export function checkPlatforms(systems = Object.keys(targets)) {
  const env = {
    PATH: [join(toolchain, "bin"), process.env.PATH].join(delimiter),
    CARGO_TARGET_DIR: join(folder, "target"),
    CARGO_INCREMENTAL: "0",
    RC: standIn("rc"),
  };
  for (const target of Object.values(targets)) {
    env[`CC_${target.replaceAll("-", "_")}`] = standIn("cc");
    env[`AR_${target.replaceAll("-", "_")}`] = standIn("ar");
  }
  // `cargo clippy` could find rustup's Clippy first, which is of another version.
  const clippy = join(toolchain, "bin", "cargo-clippy");
  const args = ["clippy", "--workspace", "--all-targets", "--locked", "--keep-going"];
  return runTogether(
    systems.map((system) => [clippy, [...args, "--target", targets[system], "--", "-Dwarnings"], { env }]),
  );
}
