// A project's commands and its evidence, when the tests are many and their names are long.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { orchai } from "../scripts/demo/stage.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

const MANY_TESTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { rate } from "../src/rate.js";

for (let line = 1; line <= 120; line++) {
  test("x".repeat(200) + " <b>line " + line + "</b>", () => assert.equal(rate, 20, "<img src=x> the rate is " + rate));
}
test("prints", () => assert.fail("no printer"));
`;

windowTest(
  "Doctor leads to trying the commands, and a fix that breaks many tests names them",
  async ({ desktop, open }) => {
    const git = await addProject(desktop, { developer: "echo 'export const rate = 21;' > src/rate.js" });
    writeFileSync(join(desktop.folder, "billing/src/rate.js"), "export const rate = 20;\n");
    writeFileSync(join(desktop.folder, "billing/test/rate.test.js"), MANY_TESTS);
    git("add", ".");
    git("commit", "--message", "Test the rate");
    const setup = "mkdir -p node_modules && head -c 300000 /dev/urandom > node_modules/installed";
    await orchai(desktop.env, ["project", "set", "--setup", setup, "--repair-rounds", "0"]);
    const page = await open();
    await page.resize(900, 600);

    await page.click("link", "Doctor");
    await page.sees("The project has no check command.");
    await page.click("link", "Open commands");
    await page.fill("Command that runs all tests", "node --test");
    await page.click("button", "Run them now");
    await page
      .within("group", "Result of the commands")
      .sees(/125 tests found, 1 fails.*already fail on the base are fine/s);
    await page.click("button", "Save");
    await page.sees("Saved");
    await page.click("link", "Doctor");
    await page.sees("125 tests found, 1 fails.");

    await orchai(desktop.env, ["solve", "--title", "Raise the rate"]);
    await page.within("navigation", "Main").click("link", /^billing/);
    await page.sees("Kept setups");
    await page.within("main").click("link", "Raise the rate");
    const evidence = page.within("region", "Evidence");
    await evidence.sees(/Checks fail\s+Breaks 120 tests\. 4 still pass\. 1 already failed\./);
    await evidence.fill("Find a test", "line 117<");
    await evidence.click("button", /<b>line 117<\/b>/);
    await evidence.sees("<img src=x> the rate is 21");
    await evidence.click("button", /^Already failing/);
    await evidence.click("button", /prints$/);
    await evidence.sees("no printer");
    assert.deepEqual(await page.flaws(), []);
  },
);
