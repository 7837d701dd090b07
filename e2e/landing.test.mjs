// Applying a fix in a repository that has moved on, or has moved.
import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orchai } from "../scripts/demo/stage.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

windowTest("one conflict blocks no other branch, and a revert is announced", async ({ desktop, open }) => {
  const git = await addProject(desktop);
  const commit = (file, text) => {
    writeFileSync(join(desktop.folder, "billing", file), text);
    git("add", file);
    git("commit", "--message", `Write ${file}`);
  };
  git("branch", "release/2.3");
  git("switch", "--create", "release/2.2");
  commit("T1.txt", "only on the old release\n");
  git("switch", "main");
  for (const title of ["A backport", "The next fix"]) await orchai(desktop.env, ["solve", "--title", title]);
  const page = await open();
  const dialog = page.within("dialog", "Apply fix");
  const addBranch = async (name) => {
    await dialog.click("button", "Add another branch");
    await page.run(() => [...document.querySelectorAll("[role=dialog] [role=combobox]")].at(-1).click());
    await page.click("option", new RegExp(`^${name}`));
  };

  await page.click("link", "A backport");
  await page.click("button", "Apply fix");
  await addBranch("release/2.3");
  await addBranch("release/2.2");
  await dialog.click("button", "Apply to 2 branches");
  await dialog.sees("Applied to main, release/2.3");
  await dialog.click("button", "Resolve by hand");
  await page.sees("A conflict waits for you");
  const { worktree_path } = await orchai(desktop.env, ["ticket", "show", "T1"]);
  writeFileSync(join(worktree_path, "T1.txt"), "one more round\n");
  await page.click("button", "Mark as resolved");
  const resolution = page.within("region", "How the conflict with release/2.2 was resolved");
  await resolution.within("figure", "On release/2.2").sees(/Not in the result\s+only on the old release/);
  await resolution.sees("drops one side’s change in T1.txt");
  assert.deepEqual(await page.flaws(), []);

  await page.click("button", "Apply fix");
  await addBranch("main");
  await addBranch("release/2.3");
  await dialog.sees("release/2.3 already has this fix");
  await dialog.click("button", "Apply to 1 branch");
  await dialog.gone();
  for (const branch of ["main", "release/2.3", "release/2.2"])
    assert.equal(git("show", `${branch}:T1.txt`), "one more round");

  commit("later.txt", "later\n");
  await page.click("button", "Undo on main");
  await page.within("dialog", "Undo with a revert commit?").sees("main has had other commits since");
  assert.equal(git("ls-files", "T1.txt"), "T1.txt");
  await page.click("button", "Add the revert commit");
  await page.sees("The fix was removed from main");
  assert.equal(git("ls-files", "T1.txt", "later.txt"), "later.txt");

  git("switch", "release/2.3");
  await page.click("link", "Inbox");
  await page.click("link", "The next fix");
  await page.click("button", "Apply fix");
  await dialog.within("combobox", "Branch").sees("main");
});

windowTest("a repository that has moved is named, with the field that mends it", async ({ desktop, open }) => {
  await addProject(desktop);
  await orchai(desktop.env, ["solve", "--title", "The total is wrong"]);
  const moved = join(desktop.folder, "moved");
  renameSync(join(desktop.folder, "billing"), moved);
  const page = await open();
  const NOTICE = "The repository of billing can’t be opened";
  await page.sees(NOTICE);
  await page.click("link", "Doctor");
  await page.find("heading", "Doctor");
  await page.sees(NOTICE);
  await page.click("link", "Inbox");
  await page.click("link", "The total is wrong");
  await page.find("heading", "The total is wrong");
  await page.fill("If it has moved, its new folder", moved);
  assert.doesNotMatch(await page.text(), /can still be applied/);
  await page.click("button", "Save");
  await page.within("alert").gone();
  await page.click("button", "Apply fix");
  await page.within("dialog").sees("Applies cleanly");
});
