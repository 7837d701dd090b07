// The window's launch and idle memory, against the same program with an empty page.
import { setTimeout as pause } from "node:timers/promises";
import { Desktop } from "../../e2e/harness/desktop.mjs";
import { closeWindow, hasWebView } from "../../e2e/harness/native.mjs";
import { waitFor } from "../../e2e/harness/wait.mjs";
import { throwawayFolder } from "../demo/stage.mjs";
import { family, familyMegabytes, watchCpu } from "../processes.mjs";
import { built } from "../setup.mjs";
import { FLAT, figure, ratio, repeat } from "./harness/figures.mjs";
import { stageHistory } from "./harness/history.mjs";
import { launch, shownAt } from "./harness/launch.mjs";
import { environment } from "./harness/stage.mjs";

const WARM_UP_MS = 5000;

async function dataFolder(tickets) {
  const folder = throwawayFolder("bench");
  const env = environment(folder, "data");
  if (tickets > 0) await stageHistory(folder, env, tickets);
  return env.ORCHAI_HOME;
}

const inbox = async (tickets) => ({
  program: built("orchai-desktop"),
  data: await dataFolder(tickets),
  readyAt: (driver) => shownAt(driver, "The total is off by a cent"),
});

async function closedMegabytes(desktop, { program, data }) {
  const app = await desktop.launch(program, [], { ORCHAI_HOME: data });
  await waitFor("the web view", () => hasWebView(app));
  await closeWindow(desktop, app);
  await pause(WARM_UP_MS);
  return familyMegabytes(app.pid);
}

export default async function* () {
  const desktop = new Desktop();
  await desktop.start();
  const windows = {
    empty: {
      program: built("examples/empty-window"),
      data: await dataFolder(0),
      readyAt: (driver) => waitFor("the empty page", () => driver.executeScript("return window.paintedAt")),
    },
    usual: await inbox(5000),
    tenfold: await inbox(50_000),
  };

  /** Opens each window in turn, and gives `measure` the time that it took. */
  async function each(measure) {
    const results = {};
    for (const [name, { program, data, readyAt }] of Object.entries(windows)) {
      desktop.env.ORCHAI_HOME = data;
      const { driver, pid, startedAt } = await launch(desktop, program);
      try {
        results[name] = await measure({ ms: (await readyAt(driver)) - startedAt, pid, name });
      } finally {
        await driver.quit();
      }
    }
    return results;
  }

  // This round also fills the caches of fonts and shaders.
  const idle = await each(async ({ pid }) => {
    await pause(WARM_UP_MS);
    const cpu = watchCpu(family(pid));
    await pause(WARM_UP_MS);
    return { cpu: cpu(), memory: familyMegabytes(pid) };
  });
  const runs = await repeat(7, () => each(({ ms }) => ms));
  const closed = await closedMegabytes(desktop, windows.usual);
  await desktop.stop();

  const of = (name) => runs.map((run) => run[name]);
  const [empty, tenth] = [{ against: "an empty page" }, { against: "a tenth", atMost: FLAT }];
  yield ratio("Launch to a usable inbox, 5,000 tickets", of("usual"), {
    ...empty,
    baseline: of("empty"),
    unit: "ms",
    atMost: 1.5,
  });
  yield ratio("Launch to a usable inbox, 50,000 tickets", of("tenfold"), {
    ...tenth,
    baseline: of("usual"),
    unit: "ms",
  });
  yield ratio("Idle window, 5,000 tickets: memory", idle.usual.memory, {
    ...empty,
    baseline: idle.empty.memory,
    unit: "MB",
    atMost: 1.25,
  });
  yield ratio("Idle window, 50,000 tickets: memory", idle.tenfold.memory, {
    ...tenth,
    baseline: idle.usual.memory,
    unit: "MB",
  });
  yield figure("The same program once its window is closed: memory", closed, { unit: "MB" });
  yield figure("Idle window, 5,000 tickets: CPU", idle.usual.cpu, { unit: "%" });
}
