// Writes docs/commands.md from the command line's --help.
import { run } from "./run.mjs";
import { buildUi, cargoScope, setUpApp } from "./setup.mjs";

setUpApp();
buildUi();
run("cargo", ["test", ...cargoScope, "--bin", "orchai", "reference"], { env: { UPDATE_REFERENCE: "1" } });
