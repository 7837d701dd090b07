// The demo, once everything is built.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { built } from "../setup.mjs";
import { stageDemo, throwawayFolder } from "./stage.mjs";
import { stageShipping } from "./stage-shipping.mjs";
import { startTuleap } from "./tuleap.mjs";

export async function runDemo() {
  let window;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => (window ? window.kill() : process.exit(1)));
  }
  const folder = throwawayFolder("demo");
  const env = { ...process.env, ORCHAI_HOME: join(folder, "data"), ORCHAI_KEY_STORE: "file", ORCHAI_BACKOFF_MS: "10" };
  if (process.platform === "linux") {
    // The web view keeps its storage there. So do version managers, whose `node` then has to be named directly.
    env.XDG_DATA_HOME = join(folder, "share");
    env.PATH = `${dirname(process.execPath)}:${env.PATH}`;
  }
  const [tuleap, shippingTuleap] = [await startTuleap(), await startTuleap()];
  console.log("Preparing the demo. It takes about half a minute.");
  await stageShipping({ folder, env, tuleap: shippingTuleap });
  await stageDemo({ folder, env, tuleap });
  console.log(`
This is a demo: the tracker is a fake and the agent is a script. The worktrees, checks and evidence are real.
In Billing, twelve tickets are queued. Most get a proven fix. The others show a failing fix, a question, an error and a
verdict that nothing needs to change. The Architect splits one into subtasks, and gathers their work into one fix.
In Shipping, one ticket has a grid of three candidates, and another has its culprit and its affected branches. The backlog
has been swept, and you can start a trial on the project's history.
The sample repositories are in ${folder}. Close the window or press Ctrl+C, and everything is removed.`);
  window = spawn(built("orchai-desktop"), ["--quit-on-close"], { env, stdio: "inherit" });
  const [code] = await once(window, "exit");
  process.exitCode = code ?? 1;
  tuleap.stop();
  shippingTuleap.stop();
}
