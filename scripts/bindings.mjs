// Writes src/api/bindings.ts from the Rust commands, events and types.
import { run } from "./run.mjs";
import { buildUi, cargoScope, setUpApp } from "./setup.mjs";

setUpApp();
buildUi();
run("cargo", ["test", ...cargoScope, "--test", "bindings"], { env: { UPDATE_BINDINGS: "1" } });
