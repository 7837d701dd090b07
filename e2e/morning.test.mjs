// A morning's inbox. No test here uses the pointer.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Key } from "selenium-webdriver";
import { shellAgent, verdict } from "../scripts/demo/shell-agent.mjs";
import { orchai, sampleRepository } from "../scripts/demo/stage.mjs";
import { waitFor, windowTest } from "./harness/index.mjs";
import { watch } from "./harness/project.mjs";

const SUBMIT = [Key.CONTROL, Key.ENTER];
const shift = (key) => [Key.SHIFT, key];

/** Tickets 1 to 14 get a fix, 15 and 16 a question, 17 and 18 no change, and 19 and 20 an error. */
function agentOfTheNight(folder) {
  const says = (name, summary) => verdict({ verdict: name, summary });
  const analyst = `case $ORCHAI_TICKET in
    15|16) if echo "$prompt" | grep -q "Thirty days"; then ${says("fix", "Clear.")}; else ${says("need_info", "Which terms?")}; fi;;
    17|18) ${says("no_change", "It works as meant.")};;
    19) echo "Out of luck" >&2; exit 1;;
    20) echo "Out of ideas" >&2; exit 2;;
    *) ${says("fix", "It needs a fix.")};;
  esac`;
  // 13 and 14 write the same file, so the second to be applied conflicts.
  const file = "$(case $ORCHAI_TICKET in 13|14) echo shared;; *) echo $ORCHAI_TICKET;; esac).txt";
  const developer = `echo "fix $ORCHAI_TICKET" >> ${file}; ${verdict({ summary: "It is fixed.", tests: [] })}`;
  return shellAgent(folder, { analyst, developer });
}

async function stageNight({ desktop, tuleap }) {
  const { folder, env } = desktop;
  const git = sampleRepository(join(folder, "billing"));
  git("clone", "--bare", ".", join(folder, "remote.git"));
  git("remote", "add", "origin", join(folder, "remote.git"));
  git("fetch", "origin");
  await orchai(env, ["project", "add", join(folder, "billing"), "--agent", agentOfTheNight(folder), "--check", "true"]);
  const severityOf = (id) => ([10, 11, 12].includes(id) ? "Critique" : id > 14 ? "Majeure" : "Mineure");
  await tuleap.add(
    Array.from({ length: 20 }, (_, index) => ({
      id: index + 1,
      title: `Bug ${index + 1}`,
      severity: severityOf(index + 1),
    })),
  );
  await watch(desktop, tuleap);
  await orchai(env, ["run"]).catch(({ code }) => assert.ok(code > 0));
  return git;
}

windowTest("twenty mixed tickets become an empty inbox, by keyboard alone", async (stage) => {
  const git = await stageNight(stage);
  const { env } = stage.desktop;
  assert.ok((await orchai(env, ["notification", "list"])).filter(({ read }) => !read).length <= 21);
  const page = await stage.open();
  const [dialog, status, pager] = [
    page.within("dialog"),
    page.within("status", "Status"),
    page.within("navigation", "Tickets that need you"),
  ];
  const cursorIsOn = (id) =>
    waitFor(
      `the cursor on Bug ${id}`,
      async () => (await page.run(() => document.querySelector("tr[aria-current=true] a").textContent)) === `Bug ${id}`,
    );
  const opens = async (key, id) => {
    await page.keys(key);
    await page.find("heading", `Bug ${id}`);
  };
  const submits = async (...keys) => {
    await page.keys(...keys);
    await dialog.gone();
  };

  await page.within("region", "Digest").sees("14 fixes · 2 questions · 2 with no change · 2 errors");
  await page.keys(shift("x"));
  await page.within("region", "Digest").gone();

  // The three critical fixes come first, though they arrived late. Each is read and applied.
  await cursorIsOn(10);
  await page.keys("j");
  await page.within("complementary", "Preview").sees("11.txt");
  await page.keys("k");
  await opens(Key.ENTER, 10);
  await pager.sees("1 of 20");
  await page.keys("t");
  for (const [id, next] of [
    [10, 11],
    [11, 12],
    [12, 15],
  ]) {
    await page.within("article", `${id}.txt`).sees(`fix ${id}`);
    await page.keys("a");
    await dialog.sees("Applies cleanly");
    await submits(SUBMIT);
    await status.sees("Applied");
    await opens("n", next);
  }

  // One question is answered, and the other is passed on to the reporter and snoozed.
  await pager.sees("1 of 17");
  await page.keys("r");
  await page.hasFocus("field", "Your answer");
  await page.keys("Thirty days.", SUBMIT);
  await status.sees("Fix ready");
  await opens("n", 16);
  await page.keys("q");
  await page.hasFocus("field", "Comment");
  await submits(SUBMIT);
  await page.sees("The question is on the tracker");
  await page.keys("h");
  await dialog.hasFocus("button", /^Tomorrow morning/);
  await submits(Key.ENTER);
  await pager.sees("16 in the inbox");

  // Back in the list, the cursor is where that ticket was.
  await page.keys("g", "i");
  for (const id of [17, 18]) {
    await cursorIsOn(id);
    await page.keys("d");
  }
  await cursorIsOn(19);
  await page.keys("x", "j", "x", shift("d"));
  await dialog.sees("Discard 2 tickets?");
  await submits(SUBMIT);
  await page.find("tab", "All 12");

  // The rest are applied together, undone together, and applied again. The one that conflicts is left out.
  const before = git("rev-parse", "main");
  const applyAll = async () => {
    await page.keys([Key.CONTROL, "a"]);
    await page.sees("12 selected");
    await page.keys("a");
    await dialog.sees(/Bug 14.*Left out\. It conflicts in shared\.txt/s);
    await dialog.find("button", "Apply 11 fixes");
    await submits(SUBMIT);
    await page.find("tab", "All 1");
  };
  await applyAll();
  await page.keys(shift("u"));
  await page.find("tab", "All 12");
  assert.equal(git("rev-parse", "main"), before);
  await applyAll();
  await page.within("row", /Bug 14/).sees("Conflict");
  await page.keys(shift("d"));
  await dialog.sees("Discard 1 ticket?");
  await submits(SUBMIT);

  await page.sees("Nothing needs you");
  await page.find("tab", "Snoozed 1");
  await page.find("tab", "Not pushed 14");
  const titles = [10, 11, 12, 15, 1, 2, 3, 4, 5, 6, 7, 8, 9, 13].map((id) => `Bug ${id}`);
  assert.deepEqual(git("log", "--reverse", "--format=%s").split("\n"), ["Bill orders", ...titles]);
  assert.equal(git("status", "--porcelain"), "");
  assert.deepEqual(
    (await orchai(env, ["notification", "list"])).filter(({ read, ticket_id }) => ticket_id && !read),
    [],
  );
});
