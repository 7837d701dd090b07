import assert from "node:assert/strict";
import { windowTest } from "./harness/index.mjs";

windowTest("a login is added past a wrong key, tested and removed", async ({ tuleap, open }) => {
  const page = await open();
  const [list, dialog] = [page.within("region", "Connections"), page.within("dialog")];
  await page.click("link", "Settings");
  await page.click("tab", "Connections");
  await page.click("button", "Add a connection");
  await dialog.fill("Address", tuleap.trackerUrl);
  await dialog.sees("What Orchai can’t do on Tuleap");
  await dialog.fill("Access key or token", "tlp-k1-7.mistyped");
  await dialog.click("button", "Log in");
  await dialog.within("alert").sees("refused");
  assert.deepEqual(await page.flaws(), []);
  await dialog.fill("Access key or token", tuleap.accessKey);
  await dialog.click("button", "Log in");
  await dialog.gone();

  await list.sees(`Tuleap ${tuleap.url}`);
  await list.click("button", "Test connection");
  await list.sees("Connected as Sample Developer");
  await list.click("button", /^Actions for/);
  await page.click("menuitem", "Remove connection");
  await dialog.click("button", "Remove");
  await list.sees("No connection yet");
});
