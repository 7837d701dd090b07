import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { space, twoKilos, vague, weekend } from "../scripts/demo/shipping-cases.mjs";
import { culprit } from "../scripts/demo/shipping-history.mjs";
import { addShipping } from "../scripts/demo/stage-shipping.mjs";
import { slow, windowTest } from "./harness/index.mjs";

windowTest(
  "candidates, a sweep, a culprit and a trial are started and read in the window",
  async ({ desktop, tuleap, open }) => {
    const git = await addShipping({ folder: desktop.folder, env: desktop.env, tuleap });
    const page = await open();
    await page.resize(900, 600);
    const [dialog, evidence, status] = [
      page.within("dialog"),
      page.within("region", "Evidence"),
      page.within("status", "Status"),
    ];
    const go = (name) => page.within("navigation", "Main").click("link", name);
    const submit = async (name) => {
      await dialog.within("status", "Likely cost").sees(/agent/);
      assert.deepEqual(await page.flaws(), []);
      await dialog.click("button", name);
      await dialog.gone();
    };
    const openSwept = async ({ ticket }) => {
      await go("Backlog");
      await page.fill("Search the backlog", ticket.title);
      await page.within("complementary", "Preview").sees(ticket.title);
      await page.click("link", "Open the ticket");
    };
    const solve = async ({ ticket }, candidates) => {
      await go("Tickets");
      await page.click("button", "New ticket");
      await page.fill("Title", `${tuleap.url}/plugins/tracker/?aid=${ticket.id}`);
      await page.fill("Candidate fixes", String(candidates));
      await page.click("button", "Fetch and queue");
      await status.sees("Fix ready");
    };
    await go(/^Demo/);

    // The best of three is chosen, and the user can read its unproven part, or choose another.
    await solve(weekend, 3);
    const grid = page.within("table", "Candidates");
    await grid.within("row", /^Candidate 2/).sees("Chosen");
    assert.deepEqual(await page.flaws(), []);
    await evidence.click("link", /^src\/label\.js/);
    await page.within("article", "src/label.js").sees("The proof passes without");
    await page.click("tab", "Overview");
    await grid.click("button", "Choose candidate 1");
    await grid.within("row", /^Candidate 1/).sees("Chosen");

    // The culprit is found, and the fix is proven on an affected branch and applied there.
    await solve(twoKilos, 1);
    await page.keys("b");
    await submit("Start the search");
    await page.within("region", "Culprit").sees(culprit.title);
    await page.keys([Key.SHIFT, "b"]);
    await submit("Run the test");
    const branches = page.within("table", "Branches");
    await branches.within("row", /^release\/1\.0/).sees("Not affected");
    await branches.click("button", "Prove the fix on release/1.1");
    await submit("Prove the fix");
    await branches.within("row", /^release\/1\.1/).sees("Proven");
    assert.deepEqual(await page.flaws(), []);
    await branches.click("button", "Apply to release/1.1");
    await dialog.sees("Applies cleanly");
    await dialog.click("button", "Apply");
    await branches.within("row", /^release\/1\.1/).sees("Applied");
    assert.match(git("show", "release/1.1:src/price.js"), /grams <= limit/);
    assert.match(git("show", "main:src/price.js"), /grams < limit/);

    // A sweep keeps a failing test, from which a fix starts.
    await go("Backlog");
    for (const { ticket } of [space, vague]) await page.click("checkbox", `Select #${ticket.id}`);
    await page.click("button", "Sweep 2 tickets");
    await submit("Start the sweep");
    await page.within("row", new RegExp(vague.ticket.title)).sees("Needs information");
    await page.within("row", new RegExp(space.ticket.title)).sees("Still reproduces");
    assert.deepEqual(await page.flaws(), []);
    await openSwept(vague);
    await page.within("region", "Sweep").sees(vague.reproducer.summary);
    await page.find("button", "Ask the reporter");
    await openSwept(space);
    await page.within("region", "Sweep").sees('depotOf("1012 AB")');
    assert.deepEqual(await page.flaws(), []);
    await page.click("button", "Queue a fix");
    await evidence.sees("Proven");

    // Both of the agent's fixes are proven, and only one passes the tests that a person wrote.
    await go("Trials");
    await page.click("button", "New trial");
    await page.fill("Number of fixes", "2");
    await submit("Start the trial");
    await page.within("table", "Results by agent").sees(/50%\s+1 of 2.*50%\s+1 of 2.*50%\s+1 of 2/s);
    assert.deepEqual(await page.flaws(), []);
    await page.within("row", /Not solved/).click("button", /Leave empty lines/);
    await dialog.sees("Grading");
  },
  slow,
);
