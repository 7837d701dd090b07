import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { Desktop } from "../../e2e/harness/desktop.mjs";
import { openWindow, Page } from "../../e2e/harness/window.mjs";
import { root } from "../run.mjs";
import { printing } from "./architect-case.mjs";
import { rounding } from "./cases.mjs";
import { currency, refund } from "./morning-cases.mjs";
import { stageDemo } from "./stage.mjs";
import { startTuleap } from "./tuleap.mjs";

export async function takeScreenshots() {
  const [desktop, tuleap] = [new Desktop(), await startTuleap()];
  await desktop.start();
  await stageDemo({ folder: desktop.folder, env: desktop.env, tuleap });
  const driver = await openWindow(desktop);
  const page = new Page(driver);
  const [main, sidebar] = [page.within("main"), page.within("navigation", "Main")];
  const take = async (name) => {
    await driver.actions().move({ x: 100, y: 600, duration: 0 }).perform();
    const file = join(root, "docs", "images", `${name}.png`);
    await page.screenshot(file);
    desktop.run("convert", [file, "-strip", "-define", "png:compression-level=9", file]);
  };
  try {
    await page.click("tab", /^In progress/);
    await main.click("link", printing.ticket.title);
    await page.within("region", "Plan").sees(/Merged.*(Developing|Checking|Reviewing)/s);
    await take("architect");
    await page.find("button", "Apply fix");

    await sidebar.click("link", "Inbox");
    await page.find("tab", "All 12");
    await page.keys("j", "k");
    await page.within("complementary", "Preview").sees("changed files");
    await take("inbox");

    await main.click("link", refund.ticket.title);
    await page.within("region", "Evidence").sees("Proven");
    await take("review");

    await sidebar.click("link", "Inbox");
    await main.click("link", currency.ticket.title);
    await page.click("tab", /^Files/);
    await page.within("navigation", "Changed files").click("button", /^money/);
    await page.within("article", "src/money.js").sees("NumberFormat");
    await take("files");

    await page.keys([Key.CONTROL, "k"], "in");
    await page.find("option", new RegExp(rounding.ticket.title));
    await take("palette");
    await page.keys(Key.ESCAPE);

    await sidebar.click("link", /^Demo/);
    await main.click("link", /Anomalies/);
    await page.sees("tickets match");
    await take("filter");
  } finally {
    tuleap.stop();
    await driver.quit();
    await desktop.stop();
  }
}
