import assert from "node:assert/strict";
import { join } from "node:path";
import { rounding } from "../scripts/demo/cases.mjs";
import { orchai, sampleRepository } from "../scripts/demo/stage.mjs";
import { answer, installClaude } from "./harness/claude.mjs";
import { windowTest } from "./harness/index.mjs";

async function pickRepository({ t, desktop, open }) {
  const repository = join(desktop.folder, "billing");
  sampleRepository(repository);
  await installClaude(t, desktop, [answer("Nothing is wrong.", { verdict: "no_change", summary: "It works." })]);
  const page = await open();
  assert.deepEqual(await page.find("heading", /Tickets in/).then(() => page.flaws()), []);
  await page.fill("Folder or URL", `${repository}-typo`);
  await page.click("button", "Continue");
  await page.within("alert").sees("does not exist");
  await page.fill("Folder or URL", ` ${repository}/ `);
  await page.click("button", "Continue");
  await page.click("radio", "Claude Code");
  assert.deepEqual(await page.flaws(), []);
  return page;
}

windowTest("from an empty app to the analysis of a typed ticket", async (stage) => {
  const page = await pickRepository(stage);
  await page.click("button", "Run them now");
  await page.within("group", "Result of the commands").sees(/4 tests found.*The project is ready/s);
  assert.deepEqual(await page.flaws(), []);
  await page.fill("Title", "The total is wrong");
  await page.click("button", "Analyse and fix it");
  await page.within("region", "Agent’s analysis").sees("Nothing is wrong.");
  const [{ settings }] = await orchai(stage.desktop.env, ["project", "list"]);
  assert.deepEqual([settings.agent.command, settings.commands.check.line], ["claude", "npm test"]);
});

windowTest("from an empty app to the analysis of a tracker's ticket, past a wrong key", async (stage) => {
  const { tuleap } = stage;
  await tuleap.add([rounding.ticket]);
  const page = await pickRepository(stage);
  await page.click("radio", "Watch a tracker");
  await page.fill("Tracker URL", tuleap.trackerUrl);
  await page.fill("Access key or token", "tlp-k1-7.mistyped");
  await page.click("button", "Choose its tickets");
  await page.within("alert").sees("refused the access key");
  await page.fill("Access key or token", `${tuleap.accessKey} `);
  await page.click("button", "Choose its tickets");
  await page.click("radio", "Queue all");
  await page.click("button", "Add tracker and queue 1 ticket");
  await page.within("main").click("link", rounding.ticket.title);
  await page.within("region", "Agent’s analysis").sees("Nothing is wrong.");
});
