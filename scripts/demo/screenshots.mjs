import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { Desktop } from "../../e2e/harness/desktop.mjs";
import { openWindow, Page } from "../../e2e/harness/window.mjs";
import { startSshd } from "../../e2e/harness/worker.mjs";
import { root } from "../run.mjs";
import { built } from "../setup.mjs";
import { printing } from "./architect-case.mjs";
import { rounding } from "./cases.mjs";
import { currency, refund } from "./morning-cases.mjs";
import { space, twoKilos, weekend } from "./shipping-cases.mjs";
import { DEMO_CHECK, demoAgent, orchai, sampleRepository, stageDemo } from "./stage.mjs";
import { stageShipping } from "./stage-shipping.mjs";
import { startTuleap } from "./tuleap.mjs";

export async function takeScreenshots() {
  await inWindow(stageDemo, ofBilling);
  await inWindow(stageWithTrial, ofShipping);
  await inWindow(stageWithWorkers, ofWorkers);
}

/** Opens the window on what `stage` prepares, and lets `visit` take its screenshots. */
async function inWindow(stage, visit) {
  const [desktop, tuleap] = [new Desktop(), await startTuleap()];
  await desktop.start();
  await stage({ folder: desktop.folder, env: desktop.env, tuleap, desktop });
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
    await visit({ page, main, sidebar, take });
  } finally {
    tuleap.stop();
    await driver.quit();
    await desktop.stop();
  }
}

async function ofBilling({ page, main, sidebar, take }) {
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
}

async function stageWithTrial({ desktop, ...place }) {
  desktop.install("quick-agent", `exec ${demoAgent(0)}`);
  desktop.install("careful-agent", `exec ${demoAgent(0)} careful`);
  await stageShipping(place);
  await orchai(place.env, ["trial", "--last", "4", "--agent", "quick-agent", "--agent", "careful-agent"]);
}

async function ofShipping({ page, main, sidebar, take }) {
  await main.click("link", weekend.ticket.title);
  await page.within("table", "Candidates").sees("Chosen");
  await take("candidates");

  await sidebar.click("link", "Inbox");
  await main.click("link", twoKilos.ticket.title);
  await page.click("button", "Prove the fix on release/1.2");
  await page.within("dialog").click("button", "Prove the fix");
  await page.find("button", "Apply to release/1.2");
  await page.run(() => document.querySelector("[role=tabpanel]").scrollTo({ top: 0 }));
  await take("culprit");

  await sidebar.click("link", "Backlog");
  await main.click("cell", new RegExp(space.ticket.title));
  await page.within("complementary", "Preview").sees("Most people write");
  await take("sweep");

  await sidebar.click("link", "Trials");
  await page.find("table", "Results by agent");
  await take("trial");
}

async function stageWithWorkers({ desktop, folder, env }) {
  const { config } = await startSshd(desktop);
  const repository = join(folder, "billing");
  sampleRepository(repository);
  await orchai(env, ["project", "add", repository, "--name", "Billing", "--agent", demoAgent(0), ...DEMO_CHECK]);
  const ssh = ["--ssh", "worker", "--ssh-config", config, "--program", built("orchai")];
  await orchai(env, ["worker", "add", "build-server", ...ssh, "--slots", "8"]);
  await orchai(env, ["project", "set", "--worker", "build-server"]);
  // The cluster is only listed, and must never be contacted.
  desktop.install("kubectl", "exit 1");
  const cluster = ["--kubernetes", "staging", "--namespace", "orchai", "--image", "billing-tools:1"];
  await orchai(env, ["worker", "add", "cluster", ...cluster, "--slots", "50"]);
}

async function ofWorkers({ page, main, sidebar, take }) {
  await sidebar.click("link", "Settings");
  await main.click("tab", "Workers");
  await page.within("listitem", "build-server").click("button", "Test");
  await page.sees(/0 of 8 slots in use.*The worker is ready/s);
  await take("workers");
}
