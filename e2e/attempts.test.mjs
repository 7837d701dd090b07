import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { orchai } from "../scripts/demo/stage.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

windowTest("a second attempt is added, read, chosen and applied", async ({ desktop, open }) => {
  const git = await addProject(desktop, { developer: "cat /proc/sys/kernel/random/uuid > id.txt" });
  const first = await orchai(desktop.env, ["solve", "--title", "The total is wrong"]);
  const page = await open();
  await page.click("link", "The total is wrong");
  await page.click("button", "More actions");
  await page.click("menuitem", "Add an attempt…");
  await page.within("dialog").click("button", "Add an attempt");
  await page.select("Attempt", /^Attempt 2.*Unchecked/);
  await page.click("button", "Choose this attempt");
  await page.within("button", "Choose this attempt").gone();
  await page.click("tab", /^Files/);
  const { worktree_path } = await orchai(desktop.env, ["ticket", "show", "T1"]);
  assert.notEqual(worktree_path, first.worktree_path);
  const id = readFileSync(join(worktree_path, "id.txt"), "utf8").trim();
  await page.within("article", "id.txt").sees(id);
  await page.click("button", "Apply fix");
  await page.within("dialog").click("button", "Apply");
  await page.within("status", "Status").sees("Applied");
  assert.equal(git("show", "main:id.txt"), id);
});
