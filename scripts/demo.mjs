// Opens Orchai on a sample repository, a fake Tuleap and a scripted agent. All of it goes when the window closes.
import { buildApp, setUpApp } from "./setup.mjs";

setUpApp();
console.log("Building Orchai. The first build takes several minutes.");
buildApp();

// Imported only now, as it needs the npm packages.
const { runDemo } = await import("./demo/run.mjs");
await runDemo();
