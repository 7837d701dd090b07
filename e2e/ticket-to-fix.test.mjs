import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { bystanders, rounding } from "../scripts/demo/cases.mjs";
import { orchai, sampleRepository } from "../scripts/demo/stage.mjs";
import { answer, changed, installClaude, write } from "./harness/claude.mjs";
import { windowTest } from "./harness/index.mjs";

const { ticket, analyst, developer } = rounding;
const FIXED = ["src/total.js", "test/rounding.test.js"];

windowTest("a Tuleap ticket becomes a fix on a branch with work in progress", async ({ t, desktop, tuleap, open }) => {
  const repository = join(desktop.folder, "dépôt billing");
  const git = sampleRepository(repository);
  startOwnWork(repository, git);
  const ownWork = () => [git("status", "--porcelain", "--branch"), git("diff"), git("diff", "--cached")];
  const before = ownWork();
  await tuleap.add([...bystanders, { id: 1040, title: "An old ticket, left in the backlog" }]);
  const model = await installClaude(t, desktop, [
    answer(analyst.report, { verdict: "fix", summary: analyst.summary }),
    ...FIXED.flatMap((file) => write(file, changed("rounding", file))),
    { tool: "Bash", input: { command: "node --test" } },
    answer(developer.report, { summary: developer.summary, tests: developer.tests }),
  ]);
  const page = await open();

  await logIn(page, tuleap);
  await addProject(page, repository);
  await watchWithExampleFilter(page);

  await tuleap.add([ticket]);
  await page.click("button", /^Poll now/);
  await page.click("link", "Settings");
  await desktop.clickNotification(ticket.title);

  await page.find("heading", new RegExp(ticket.title));
  await page.within("region", "Evidence").sees("Proven");
  await page.sees("On 999 cents at 20% the exact tax is 199.8");
  await page.sees("The new test bills the ticket's own invoice");
  await page.click("tab", /^Files/);
  await page.within("article", "src/total.js").sees("Math.round");
  assert.ok(model.wasSent(ticket.comments[0].body), "the ticket's comment reached the model");
  assert.ok(!model.wasSent(tuleap.accessKey));

  await page.click("button", "Apply fix");
  const dialog = page.within("dialog", "Apply fix");
  await dialog.click("combobox", "Branch");
  await page.click("option", "my-work");
  await dialog.sees("Applies cleanly");
  await dialog.click("button", "Apply");
  await page.click("tab", "Overview");
  await page.sees("Applied to my-work");

  assert.deepEqual(git("diff", "--name-only", "main", "my-work").split("\n"), FIXED);
  assert.equal(git("log", "--format=%s", "main..my-work"), ticket.title);
  assert.equal(readFileSync(join(repository, FIXED[0]), "utf8"), changed("rounding", FIXED[0]));
  assert.deepEqual(ownWork(), before);
  const tickets = await orchai(desktop.env, ["ticket", "list"]);
  assert.deepEqual(
    tickets.map(({ artifact_id, outcome }) => [artifact_id, outcome]),
    [[String(ticket.id), "applied"]],
  );
  assert.ok(!existsSync(join(desktop.env.ORCHAI_HOME, "secret.key")), "the key is in the keyring, not in a file");
});

/** One file is both staged and changed again, another is only changed, and a third is untracked. */
function startOwnWork(repository, git) {
  git("switch", "--create", "my-work");
  appendFileSync(join(repository, "README.md"), "\nStaged.\n");
  git("add", "README.md");
  appendFileSync(join(repository, "README.md"), "Not staged.\n");
  appendFileSync(join(repository, "src/discount.js"), "// Not staged either.\n");
  writeFileSync(join(repository, "notes.txt"), "Untracked.\n");
}

async function logIn(page, tuleap) {
  await page.click("link", "Settings");
  await page.click("tab", "Connections");
  await page.click("button", "Add a connection");
  const dialog = page.within("dialog", "Add a connection");
  await dialog.select("Service", "Tuleap");
  await dialog.fill("Address", tuleap.url);
  await dialog.fill("Access key or token", tuleap.accessKey);
  await dialog.click("button", "Log in");
  await dialog.gone();
}

async function addProject(page, repository) {
  await page.click("button", "Add project");
  const dialog = page.within("dialog", "Add project");
  await dialog.fill("Folder or URL", repository);
  await dialog.fill("Name", "Billing");
  await dialog.fill("Base branch", "main");
  await dialog.click("button", "Add");
  await page.click("link", "Skip for now");
  await page.click("link", "Project settings");
  // The set-up page has a field of the same name, and stays until the next page is ready.
  await page.sees("Repair rounds");
  await page.fill("Command that runs all tests", "node --test");
  await page.click("button", "Save");
  await page.sees("Saved");
  await page.within("navigation", "Main").click("link", "Billing");
}

async function watchWithExampleFilter(page) {
  await page.click("link", "Add tracker");
  await page.click("combobox", "Tuleap project");
  await page.click("option", "Billing");
  await page.click("combobox", "Tracker");
  await page.click("option", "Anomalies");
  await page.sees("2 of 3 tickets match");

  const groups = [
    ["Add condition", "Statut", ["Nouveau", "A traiter"]],
    ["Add AND group", "Assigné à", ["Team Maintenance"]],
  ];
  for (const [index, [add, field, values]] of groups.entries()) {
    await page.click("button", add);
    const group = page.within("group", `Group ${index + 1}`);
    await group.select("Field", field);
    await group.select("Operator", "is any of");
    await group.click("combobox", "Value");
    for (const value of values) await page.click("option", value);
    await page.press(Key.ESCAPE);
  }
  await page.sees("1 of 3 tickets matches");
  await page.click("button", "Add tracker");
}
