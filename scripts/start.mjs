import { run } from "./run.mjs";
import { buildApp, built, setUpApp } from "./setup.mjs";

setUpApp();
console.log("Building Orchai. The first build takes several minutes.");
buildApp();
run(built("orchai-desktop"), []);
