// Makes the manual's screenshots again, from the demo in the real window.
import { fail } from "./run.mjs";
import { buildApp, setUpTests } from "./setup.mjs";

if (process.platform !== "linux") fail("The screenshots are taken through WebKitGTK, so on Linux only.");
setUpTests();
buildApp();

// Imported only now, as it needs the npm packages.
const { takeScreenshots } = await import("./demo/screenshots.mjs");
await takeScreenshots();
