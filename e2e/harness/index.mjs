// A test that has a private desktop, a fake Tuleap and the real window.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startTuleap } from "../../scripts/demo/tuleap.mjs";
import { root } from "../../scripts/run.mjs";
import { Desktop } from "./desktop.mjs";
import { openWindow, Page } from "./window.mjs";

export { waitFor } from "./wait.mjs";

/** The options of a test that only the full run includes. */
export const slow = { skip: !process.env.ORCHAI_TEST_FULL && "slow: run by `npm test -- --full`" };

/** `open` starts the window with the desktop's environment as it is by then, and returns its page. */
export function windowTest(name, body, options = {}) {
  test(name, options, async (t) => {
    const desktop = new Desktop();
    const tuleap = await startTuleap();
    let driver;
    const open = async () => {
      driver = await openWindow(desktop);
      return new Page(driver);
    };
    try {
      await desktop.start();
      saveProcessorTime(desktop);
      await body({ t, desktop, tuleap, open });
    } catch (error) {
      if (driver) t.diagnostic(`The screen and the logs are in ${keepTraces(desktop, name)}`);
      throw error;
    } finally {
      tuleap.stop();
      // The window may have crashed, which is the test's failure to report.
      await driver?.quit().catch(() => {});
      await desktop.stop();
    }
  });
}

/** A spinner repaints without a GPU for as long as a test waits, and no page lives long enough to repay optimised code. */
function saveProcessorTime({ env }) {
  const folder = join(env.HOME, ".config", "gtk-3.0");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "settings.ini"), "[Settings]\ngtk-enable-animations = false\n");
  env.JSC_useDFGJIT = "false";
}

function keepTraces(desktop, name) {
  const kept = join(root, "e2e", "output", name.replaceAll(/\W+/g, "-"));
  rmSync(kept, { recursive: true, force: true });
  desktop.screenshot(join(kept, "screen.png"));
  cpSync(desktop.log, join(kept, "desktop.log"));
  const logs = join(desktop.env.ORCHAI_HOME, "logs");
  if (existsSync(logs)) cpSync(logs, kept, { recursive: true });
  return kept;
}
