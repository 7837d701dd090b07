// Finding one's way in a large fix, and talking about it.
import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { orchai } from "../scripts/demo/stage.mjs";
import { waitFor, windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

const SIXTEEN_FILES =
  'mkdir -p app; for n in $(seq -w 16); do seq -f "export const value%g = $n;" 120 > app/part-$n.js; done';

/** The file whose name is at the top of the diff. */
const topFile = () => {
  const { left, top } = document.querySelector("[data-diff]").getBoundingClientRect();
  return document.elementFromPoint(left + 50, top + 10).closest("article").ariaLabel;
};

windowTest("the tree, links, find, the filter and zoom lead to the right place", async ({ desktop, open }) => {
  await addProject(desktop, { analyst: "echo 'Look at `app/part-09.js:100`.'", developer: SIXTEEN_FILES });
  await orchai(desktop.env, ["solve", "--title", "A large fix"]);
  const page = await open();
  const tree = page.within("navigation", "Changed files");
  const isAt = (path) => waitFor(`${path} at the top`, async () => (await page.run(topFile)) === path);
  const marked = (text) =>
    waitFor(`the cursor on ${text}`, () =>
      page.run((text) => document.querySelector("[data-diff] [aria-current=true]").textContent.includes(text), text),
    );

  await page.click("link", "A large fix");
  await page.within("region", "Agent’s analysis").click("link", "app/part-09.js:100");
  await marked("value100 = 09;");
  await tree.click("button", /^part-14/);
  await isAt("app/part-14.js");
  assert.equal(await (await tree.find("button", /^part-14/)).getAttribute("aria-current"), "true");
  assert.ok((await page.run(() => document.querySelectorAll("[data-index]").length)) < 100);

  await page.click("tab", "Overview");
  await page.click("tab", /^Files/);
  await isAt("app/part-14.js");
  await page.click("link", "Inbox");
  await page.click("link", "A large fix");
  await page.click("tab", /^Files/);
  await isAt("app/part-14.js");

  await page.keys([Key.CONTROL, "f"], "VALUE77 = 0");
  await marked("value77 = 01;");
  await page.keys(Key.ENTER, Key.ENTER);
  await marked("value77 = 03;");
  await page.sees("3 of 9");
  await page.keys(Key.ESCAPE);

  const fontSize = () => page.run(() => getComputedStyle(document.querySelector("[data-index] code")).fontSize);
  await page.click("button", "Larger code");
  await waitFor("a first step", async () => (await fontSize()) === "13px");
  await page.keys([Key.CONTROL, "="]);
  await waitFor("larger code", async () => (await fontSize()) === "14px");
  await marked("value77 = 03;");

  await page.fill("Filter the files", "Part-16");
  await isAt("app/part-16.js");
  await tree.within("button", /^part-15/).gone();
  assert.deepEqual(await page.flaws(), []);
});
