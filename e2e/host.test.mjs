// What the program around the interface does: launches, signals and a data folder that it can't open.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { orchai } from "../scripts/demo/stage.mjs";
import { built } from "../scripts/setup.mjs";
import { waitFor, windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

const NEVER_ENDS = { analyst: "echo Reading the code; sleep 3600" };

windowTest("a second launch opens its ticket in the first window, where output is live", async ({ desktop, open }) => {
  await addProject(desktop, NEVER_ENDS);
  const page = await open();
  await page.within("navigation", "Main").click("link", "billing");
  await page.click("button", "New ticket");
  await page.fill("Title", "The total is wrong");
  await page.fill("Description", "By a cent.");
  await page.click("button", "Queue ticket");
  await page.within("log", "Output").sees("Reading the code");
  await page.click("link", "Settings");
  await page.find("heading", "Settings");

  const [ticket] = await orchai(desktop.env, ["ticket", "list"]);
  const second = await desktop.launch(built("orchai-desktop"), ["--ticket", ticket.id]);
  assert.deepEqual(await once(second, "exit"), [0, null]);
  await page.click("button", "Cancel ticket");
  await page.within("status", "Status").sees("Cancelled");
});

windowTest("SIGTERM puts the running step off, rather than leaving it to be found crashed", async ({ desktop }) => {
  await addProject(desktop, NEVER_ENDS);
  const { id } = await orchai(desktop.env, ["ticket", "add", "--title", "The total is wrong"]);
  const statuses = async () => (await orchai(desktop.env, ["ticket", "show", id])).steps.map(({ status }) => status);
  const window = await desktop.launch(built("orchai-desktop"), []);
  await waitFor("the analysis to start", async () => (await statuses()).includes("running"));

  window.kill("SIGTERM");
  assert.deepEqual(await once(window, "exit"), [0, null]);
  assert.deepEqual(await statuses(), ["deferred"]);
});

windowTest("a database from a newer version is explained, and left as it is", async ({ desktop, open }) => {
  await addProject(desktop);
  const file = join(desktop.env.ORCHAI_HOME, "orchai.db");
  const database = readFileSync(file);
  const USER_VERSION_OFFSET = 60;
  database.writeUInt32BE(9999, USER_VERSION_OFFSET);
  writeFileSync(file, database);

  const page = await open();
  await page.within("alert").sees("newer version");
  assert.ok(readFileSync(file).equals(database));
});
