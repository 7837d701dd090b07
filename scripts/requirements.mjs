// The Rust tests that only some machines can run. Each is marked `#[ignore]`, and is run where its requirement is met.
// Elsewhere the test runner lists it as ignored, with the reason.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { outputOf, root } from "./run.mjs";
import { hasGitea } from "./setup.mjs";

function hasReftable() {
  const [major, minor] = outputOf("git", ["--version"]).match(/\d+/g).map(Number);
  return major > 2 || minor >= 45;
}

/** Asks the kernel for Landlock's version. Scopes came with the sixth. */
const hasLandlockScopes = () =>
  Number(outputOf("python3", ["-c", "import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))"])) >= 6;

const hasRecording = () => existsSync(join(root, "..", "shared", "samples", "tuleap"));

const hasLinearSchema = () => existsSync(join(root, "..", "shared", "samples", "linear"));

const requirements = {
  reftable_works: hasReftable,
  an_abstract_socket_from_outside: hasLandlockScopes,
  "tracking::recording::": hasRecording,
  a_recorded_ticket: hasRecording,
  on_gitea: hasGitea,
  fits_linear_schema: hasLinearSchema,
};

/** The filters of those tests, split by whether this machine can run them. */
export function conditionalTests() {
  const all = Object.keys(requirements);
  const runnable = all.filter((filter) => requirements[filter]());
  return { all, runnable, others: all.filter((filter) => !runnable.includes(filter)) };
}
