import assert from "node:assert/strict";
import { join } from "node:path";
import { orchai } from "../scripts/demo/stage.mjs";
import { startGithub } from "./harness/github.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

windowTest("a pull request is previewed and opened, then shows its CI and reviews", async ({ t, desktop, open }) => {
  await addProject(desktop);
  const github = await startGithub(t, join(desktop.folder, "billing"));
  await orchai(desktop.env, ["login", "github", "--api-url", github.apiUrl], github.token);
  const title = "The total is wrong";
  const { branch_name: branch } = await orchai(desktop.env, ["solve", await github.ask({ openIssue: { title } })]);
  const page = await open();
  const [dialog, panel] = [page.within("dialog", "Open pull request"), page.within("region", "Pull request")];

  await page.click("link", title);
  await page.click("button", "Open pull request");
  await dialog.sees(`Orchai pushes ${branch}, and opens this pull request into main.`);
  await dialog.sees(/The total is wrong.*#1/s);
  assert.deepEqual(await page.flaws(), []);
  assert.deepEqual(await github.ask("pulls"), []);
  await dialog.click("button", "Push and open");
  await panel.sees("Pull request #2");
  assert.deepEqual(await github.ask("pulls"), [{ number: 2, title }]);

  await github.ask({ passCi: { branch } });
  await github.ask({ approve: { number: 2 } });
  await panel.sees(/CI passed\s+Approved by reviewer/);
  assert.deepEqual(await page.flaws(), []);
  await page.click("link", "Inbox");
  await page.click("tab", "Pull requests 1");
  await page.find("link", title);
});
