// Every view at the smallest size: in English and light, and in French and dark as the system asks.
import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { printing } from "../scripts/demo/architect-case.mjs";
import { dueDate, voucher } from "../scripts/demo/cases.mjs";
import { currency } from "../scripts/demo/morning-cases.mjs";
import { orchai, stageDemo } from "../scripts/demo/stage.mjs";
import { slow, waitFor, windowTest } from "./harness/index.mjs";

const background = (page) => page.run(() => getComputedStyle(document.body).backgroundColor);

/** Runs in the page. Each address has its own `main`, so this ends once the view before it has gone. */
async function go(path) {
  if ((window.location.hash.slice(1) || "/") === path) return;
  const before = document.querySelector("main");
  window.location.hash = path;
  while (before?.isConnected) await new Promise(requestAnimationFrame);
}

async function flawsOfEveryView(page, { env }) {
  const tickets = await orchai(env, ["ticket", "list"]);
  const project = `/projects/${tickets[0].project_id}`;
  const [tracker] = await orchai(env, ["tracker", "list"]);
  const inProject = [
    "",
    "/start",
    "/tickets",
    "/backlog",
    "/stats",
    "/trials",
    "/settings",
    "/trackers/new",
    `/trackers/${tracker.id}`,
  ];
  // One ticket of each kind. The last has a fix, for the dialogs below.
  const ofTickets = [1050, 1048, dueDate.ticket.id, voucher.ticket.id, printing.ticket.id, currency.ticket.id].map(
    (number) => `/tickets/${tickets.find(({ artifact_id }) => artifact_id === String(number)).id}`,
  );
  const flaws = [];
  const look = async (where) => {
    await waitFor(`${where} to load`, () =>
      page.run(
        () => document.querySelector("h1") && !document.querySelector("main p[role=status] > .lucide-loader-circle"),
      ),
    );
    flaws.push(...(await page.flaws()).map((flaw) => `${where}: ${flaw}`));
  };
  for (const path of ["/", "/settings", "/doctor", ...[...inProject, ...ofTickets].map((rest) => project + rest)]) {
    await page.run(go, path);
    await look(path);
    for (const tab of path.endsWith("/settings")
      ? await page.run(() => [...document.querySelectorAll("[role=tab]")])
      : []) {
      await tab.click();
      await look(`${path}, ${await tab.getText()}`);
    }
  }
  for (const keys of ["?", [Key.CONTROL, "k"], "r", "a", "q", "h"]) {
    await page.keys(keys);
    await page.find("dialog");
    await look(`the dialog of ${keys}`);
    await page.keys(Key.ESCAPE);
    await page.within("dialog").gone();
  }
  await page.keys("t");
  await page.find("article", "docs/currencies.md");
  await look("the files");
  await page.keys("t");
  await page.find("log");
  await look("the activity");
  return flaws;
}

windowTest("French in dark mode follows the system, and every view passes axe", async ({ desktop, tuleap, open }) => {
  await stageDemo({ folder: desktop.folder, env: desktop.env, tuleap, pace: 0 });
  Object.assign(desktop.env, { LANG: "fr_FR.UTF-8", GTK_THEME: "Adwaita:dark" });
  const page = await open();
  await page.resize(900, 600);
  await waitFor("a notification in French", () => desktop.notified().includes("Un correctif prouvé est prêt."));
  await page.find("tab", "Tout 12");
  assert.equal(await background(page), "rgb(16, 16, 19)");

  await page.keys("g", "t");
  await page.sees(/\d tickets/);
  await page.fill("Chercher dans les tickets et les rapports", "é".repeat(3));
  await page.sees("Aucun ticket ne correspond");
  await page.click("button", "Ajouter un projet");
  await page.fill("Dossier ou URL", "/nulle/part");
  await page.keys(Key.ENTER);
  await page.within("alert").sees(/\/nulle\/part n’existe pas\.\s+Donnez le dossier/);
  await page.keys(Key.ESCAPE);
  assert.deepEqual(await flawsOfEveryView(page, desktop), []);
});

windowTest(
  "every view passes axe in English and light, and the user can choose otherwise",
  async ({ desktop, tuleap, open }) => {
    await stageDemo({ folder: desktop.folder, env: desktop.env, tuleap, pace: 0 });
    await orchai(desktop.env, ["run"]).catch(({ code }) => assert.ok(code > 0));
    const page = await open();
    await page.resize(900, 600);
    assert.deepEqual(await flawsOfEveryView(page, desktop), []);

    await page.click("link", "Settings");
    await page.click("tab", "Desktop");
    await page.select("Theme", "Dark");
    await page.select("Language", "Français");
    await page.click("button", "Save");
    await waitFor("the dark theme", async () => (await background(page)) === "rgb(16, 16, 19)");
    await page.find("heading", "Paramètres");
  },
  slow,
);
