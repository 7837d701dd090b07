// A worker over SSH, from adding it to removing it.
import assert from "node:assert/strict";
import { orchai } from "../scripts/demo/stage.mjs";
import { built } from "../scripts/setup.mjs";
import { slow, windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";
import { startSshd } from "./harness/worker.mjs";

windowTest(
  "a worker is added, tested, used for a ticket and removed",
  async ({ desktop, open }) => {
    const sshd = await startSshd(desktop);
    await addProject(desktop);
    await orchai(desktop.env, ["project", "set", "--check", "test -f package.json"]);
    const page = await open();
    const [dialog, row] = [page.within("dialog"), page.within("listitem", "build")];

    await page.click("link", "Settings");
    await page.click("tab", "Workers");
    await page.click("button", "Add a worker");
    await page.fill("Name", "Build");
    await page.fill("Destination", "worker");
    await page.click("button", "Optional settings");
    await page.fill("SSH settings file", sshd.config);
    await page.fill("Path of orchai on the worker", built("orchai"));
    await dialog.click("button", /^Add/);
    await row.click("button", "Test");
    await row.sees("It answers");
    assert.doesNotMatch(await row.text(), /not ready/);
    assert.deepEqual(await page.flaws(), []);

    await page.click("link", "Doctor");
    await page.click("link", "Open commands");
    await page.click("tab", "Workers");
    await page.click("checkbox", "build");
    await page.click("button", "Save");
    await page.sees("Saved");

    await orchai(desktop.env, ["ticket", "add", "--title", "Round the total"]);
    await page.click("link", /^Inbox/);
    await page.within("main").click("link", /Round the total/);
    await page.within("region", "Evidence").sees("Ran on the worker build");
    await page.click("tab", /^Activity/);
    await page.within("list", "Steps").sees("on build");

    await orchai(desktop.env, ["project", "set", "--worker", ""]);
    await page.click("link", "Settings");
    await page.click("tab", "Workers");
    await row.click("button", "Actions for build");
    await page.click("menuitem", "Remove");
    await dialog.click("button", /^Remove/);
    await page.sees("No worker yet");
    await page.hasFocus("button", "Add a worker");
    assert.doesNotMatch(await page.text(), /may still be/);
  },
  slow,
);
