import assert from "node:assert/strict";
import { orchai } from "../scripts/demo/stage.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject, watch } from "./harness/project.mjs";

windowTest(
  "team mode is turned on, a teammate's ticket is taken over, and goes stale",
  async ({ desktop, tuleap, open }) => {
    await addProject(desktop);
    await watch(desktop, tuleap);
    const page = await open();
    await page.within("navigation", "Main").click("link", "billing");
    await page.click("link", /Anomalies/);
    await page.click("checkbox", "Share this tracker with teammates");
    await page.select("Status to set when a fix is applied or merged", "En cours");
    await page.click("button", "Save");

    const claim = { body: "Taken.\n\n`Orchai claim 0a1b2c3d.00000001 for Sample Teammate`" };
    const [id] = await tuleap.add([{ title: "The total is wrong", description: "By a cent.", comments: [claim] }]);
    await page.click("button", /^Poll now/);
    await page.within("main").click("link", "The total is wrong");
    await page.sees("Sample Teammate has this ticket");
    await page.click("button", "Take over");
    await page.within("dialog").click("button", "Take over");
    await page.within("status", "Status").sees("Fix ready");
    await page.sees("Claimed by you");

    await tuleap.edit(id, { description: "By two cents.", status: "Rejeté" });
    await page.click("button", "More actions");
    await page.click("menuitem", "Read again from the tracker");
    await page.sees(/closed on its tracker.*changed since it was analysed.*By a cent.*By two cents/s);
    assert.deepEqual(await page.flaws(), []);
    await page.click("button", "Mark as read");
    await page.within("button", "Mark as read").gone();
    assert.equal((await orchai(desktop.env, ["tracker", "list"]))[0].options.applied_status.label, "En cours");
  },
);
