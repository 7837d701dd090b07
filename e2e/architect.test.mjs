import assert from "node:assert/strict";
import { join } from "node:path";
import { join as commandLine } from "shlex";
import { orchai, sampleRepository } from "../scripts/demo/stage.mjs";
import { root } from "../scripts/run.mjs";
import { windowTest } from "./harness/index.mjs";

windowTest("an edited plan runs, a failed subtask is skipped, and the whole is applied", async ({ desktop, open }) => {
  const repository = join(desktop.folder, "billing");
  const git = sampleRepository(repository);
  const agent = commandLine([process.execPath, join(root, "e2e", "architect-agent.mjs")]);
  await orchai(desktop.env, ["project", "add", repository, "--agent", agent, "--check", ""]);
  const page = await open();
  const plan = page.within("region", "Plan");

  await page.within("navigation", "Main").click("link", "billing");
  await page.click("button", "New ticket");
  await page.fill("Title", "Bill in several currencies");
  await page.click("checkbox", "Hand it to the Architect");
  await page.fill("Most subtasks per split", "3");
  await page.click("button", "Queue ticket");

  // The graph loads late, and moves the buttons below it.
  await plan.within("figure").sees("Print the symbol");
  await plan.click("button", "Edit Subtask 3");
  await plan.within("group", "Subtask 3").fill("Title", "Something impossible");
  await plan.within("figure").sees("Something impossible");
  await plan.click("button", "Approve plan");

  await page.sees("No subtask can go on without you");
  await plan.within("figure").click("link", "Convert the totals");
  await page.within("status", "Status").sees("Merged");
  await page.within("main").click("link", "Bill in several currencies");
  await plan.within("list", "Subtasks that need you").click("button", "Skip");

  await page.within("status", "Status").sees("Fix ready");
  await page.click("button", "Apply fix");
  await page.within("dialog").sees("A subtask was skipped, and is not in this fix: Something impossible");
  await page.within("dialog").click("button", "Apply");
  await page.sees("Applied to main");
  assert.equal(git("diff", "--name-only", "HEAD~", "HEAD"), "Convert the totals.txt\nStore the currency.txt");
});
