// No test here uses the pointer.
import assert from "node:assert/strict";
import { Key } from "selenium-webdriver";
import { orchai } from "../scripts/demo/stage.mjs";
import { windowTest } from "./harness/index.mjs";
import { addProject } from "./harness/project.mjs";

const SUBMIT = [Key.CONTROL, Key.ENTER];

async function twoFixes(desktop) {
  const git = await addProject(desktop, { analyst: "echo 'La remise est ignorée ('$ORCHAI_TICKET').'" });
  for (const title of ["Arrondi erroné", "Échéance décalée"]) await orchai(desktop.env, ["solve", "--title", title]);
  return git;
}

windowTest("a review by keyboard alone: comment, view, apply, undo, next and discard", async ({ desktop, open }) => {
  const git = await twoFixes(desktop);
  const page = await open();
  const [file, dialog, status] = [
    page.within("article", "T2.txt"),
    page.within("dialog"),
    page.within("status", "Status"),
  ];
  const apply = async () => {
    await page.keys("a");
    await dialog.sees("Applies cleanly");
    await page.keys(SUBMIT);
    await status.sees("Applied");
    await dialog.gone();
  };

  await page.find("link", "Échéance décalée");
  await page.keys("j", "j", "k", "j", Key.ENTER);
  await page.find("heading", "Échéance décalée");
  await page.keys("t");
  await file.sees("one more round");
  await page.keys("?");
  await dialog.sees("Mark the file as viewed");
  await page.keys(Key.ESCAPE);
  await dialog.gone();

  await page.keys([Key.SHIFT, "j"], Key.ENTER);
  await page.hasFocus("field", "Comment");
  await page.keys("Say it twice.", SUBMIT);
  await page.keys("v");
  await file.find("checkbox", "Viewed").then(async (box) => assert.ok(await box.isSelected()));
  await page.keys("r");
  await dialog.sees("Say it twice.");
  await page.keys(SUBMIT);
  await page.find("radio", "Since last review");
  await file.sees(/one more round.*Say it twice.*one more round/s);
  await status.sees("Fix ready");
  assert.equal(await (await file.find("checkbox", "Viewed")).isSelected(), false);

  await apply();
  await page.keys("t", "t");
  await page.find("button", "Undo on main");
  await page.keys([Key.SHIFT, "u"]);
  await status.sees("Fix ready");
  assert.equal(git("ls-files", "T2.txt"), "");
  await apply();
  assert.equal(git("show", "main:T2.txt"), "one more round\none more round");

  await page.keys("n");
  await page.find("heading", "Arrondi erroné");
  await page.keys([Key.SHIFT, "d"]);
  await page.hasFocus("field", "Reason");
  await page.keys("Duplicate", Key.ENTER);
  await status.sees("Discarded");
  await dialog.gone();
  await page.keys("n");
  await page.sees("Nothing needs you");
});

windowTest("the palette, search, history and bulk actions", async ({ desktop, open }) => {
  await twoFixes(desktop);
  const page = await open();
  const [dialog, list] = [page.within("dialog"), page.within("table", "Tickets")];
  const search = async (text) => {
    await dialog.gone();
    await page.keys([Key.CONTROL, "k"]);
    await dialog.hasFocus("combobox");
    await page.keys(text);
  };
  await page.find("link", "Arrondi erroné");
  await search("IGNOREE t1");
  await dialog.find("option", /Arrondi erroné/);
  await dialog.within("option", /Échéance/).gone();
  await page.keys(Key.ENTER);
  await page.find("heading", "Arrondi erroné");

  await search("pause");
  await dialog.within("option", /Inbox/).gone();
  await page.keys(Key.ENTER);
  await page.sees("You paused the queue");
  await page.keys("g", "t");
  await list.sees("Arrondi erroné");
  await page.keys("/", "echeance");
  await list.within("link", "Arrondi erroné").gone();
  await list.find("link", "Échéance décalée");
  await page.keys(Key.ENTER, Key.ENTER);
  await page.find("heading", "Échéance décalée");
  await page.keys([Key.ALT, Key.ARROW_LEFT]);
  assert.equal(await (await page.find("field", "Search tickets and reports")).getProperty("value"), "echeance");
  await page.keys([Key.ALT, Key.ARROW_RIGHT]);
  await page.find("heading", "Échéance décalée");

  await page.keys("g", "t");
  await list.sees("Arrondi erroné");
  await (await list.find("button", "Title")).sendKeys(Key.ENTER);
  await list.sees(/Arrondi.*Échéance/s);
  await page.keys("x", "j", "x");
  await page.sees("2 selected");
  await page.keys([Key.SHIFT, "d"]);
  await dialog.sees("Discard 2 tickets?");
  await page.keys(SUBMIT);
  await page.sees("Done for 2 tickets");
  assert.deepEqual(
    (await orchai(desktop.env, ["ticket", "list"])).map(({ outcome }) => outcome),
    ["discarded", "discarded"],
  );
});
