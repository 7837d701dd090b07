// Orchai on the desktop: the tray, a closed window, quitting, and the user's own tools.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { orchai } from "../scripts/demo/stage.mjs";
import { built } from "../scripts/setup.mjs";
import { waitFor, windowTest } from "./harness/index.mjs";
import { closeWindow, hasWebView, press, windowNamed } from "./harness/native.mjs";
import { addProject, watch } from "./harness/project.mjs";
import { trayOf } from "./harness/tray.mjs";

windowTest(
  "a closed window frees its web view, work goes on, and a launch or a click brings it back",
  async ({ desktop, tuleap }) => {
    await addProject(desktop);
    await watch(desktop, tuleap);
    const app = await desktop.launch(built("orchai-desktop"), []);
    const tray = trayOf(desktop);
    desktop.run("xdotool", ["windowsize", "--sync", await windowNamed(desktop, "Orchai"), "1000", "700"]);
    await waitFor("the web view", () => hasWebView(app));
    await closeWindow(desktop, app);
    await waitFor("word that it stays", () => desktop.notified().includes("Orchai is still running"));
    desktop.run("dunstctl", ["close-all"]);

    await once(await desktop.launch(built("orchai-desktop"), []), "exit");
    await waitFor("its size", async () =>
      desktop.run("xdotool", ["getwindowgeometry", await windowNamed(desktop, "Orchai")]).includes("1000x700"),
    );
    await waitFor("the web view", () => hasWebView(app));
    await closeWindow(desktop, app);

    await tuleap.add([{ title: "The total is wrong" }]);
    await orchai(desktop.env, ["poll"]);
    await waitFor("the tray's count", () => tray.has("1 ticket needs you"));
    await desktop.clickNotification("The total is wrong");
    await windowNamed(desktop, "Orchai");
    // Only the ticket's own page marks all of its notifications as read.
    await waitFor("the ticket to open", async () =>
      (await orchai(desktop.env, ["notification", "list"])).every(({ read }) => read),
    );

    tray.click("Pause queue");
    await waitFor("the pause", () => tray.has("Resume queue"));
    assert.deepEqual((await orchai(desktop.env, ["queue"])).pauses, [{ reason: "user" }]);
    tray.click("Quit Orchai");
    assert.deepEqual(await once(app, "exit"), [0, null]);
  },
);

windowTest("started hidden it works with no window, and asks before quitting during a run", async ({ desktop }) => {
  await addProject(desktop, { analyst: "sleep 3600" });
  await orchai(desktop.env, ["ticket", "add", "--title", "The total is wrong"]);
  const statuses = async () => (await orchai(desktop.env, ["ticket", "show", "T1"])).steps.map(({ status }) => status);
  const app = await desktop.launch(built("orchai-desktop"), ["--hidden"]);
  const tray = trayOf(desktop);
  await waitFor("the analysis", async () => (await statuses()).includes("running") && tray.has("Quit Orchai"));
  assert.ok(!hasWebView(app));

  tray.click("Quit Orchai");
  const question = await windowNamed(desktop, "Quit Orchai\\?");
  assert.deepEqual(await statuses(), ["running"]);
  press(desktop, question, "Return");
  assert.deepEqual(await once(app, "exit"), [0, null]);
  assert.deepEqual(await statuses(), ["deferred"]);
});

windowTest("preferences: start at login, a muted kind, the editor and the terminal", async ({ desktop, open }) => {
  const opened = join(desktop.folder, "opened");
  desktop.install("my-editor", `echo "editor $*" >> ${quote(opened)}`);
  desktop.install("xdg-terminal-exec", `echo "terminal $PWD" >> ${quote(opened)}`);
  await addProject(desktop, { analyst: '[ "$ORCHAI_TICKET" = T1 ] || exit 1' });
  const page = await open();
  await page.click("link", "Settings");
  await page.click("tab", "Notifications");
  await page.click("checkbox", "Fixes to review");
  await page.click("tab", "Desktop");
  await page.fill("Editor command", `${join(desktop.folder, "bin/my-editor")} --new`);
  await page.click("checkbox", "Start at login");
  await page.click("button", "Save");
  const autostart = join(desktop.env.HOME, ".config/autostart");
  await waitFor("the autostart entry", () =>
    readFileSync(join(autostart, readdirSync(autostart)[0]), "utf8").includes("--hidden"),
  );

  for (const title of ["A quiet fix", "A loud failure"]) await orchai(desktop.env, ["ticket", "add", "--title", title]);
  await waitFor("the error's alert", () => desktop.notified().includes("A loud failure"));
  assert.ok(!desktop.notified().includes("A quiet fix"));

  await page.click("link", "Inbox");
  await page.click("link", "A quiet fix");
  const { worktree_path } = await orchai(desktop.env, ["ticket", "show", "T1"]);
  for (const [item, line] of [
    ["Open in editor", `editor --new ${worktree_path}`],
    ["Open in terminal", `terminal ${worktree_path}`],
  ]) {
    await page.click("button", "More actions");
    await page.click("menuitem", item);
    await waitFor(line, () => existsSync(opened) && readFileSync(opened, "utf8").includes(line));
  }
});
