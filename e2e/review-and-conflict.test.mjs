import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { rounding } from "../scripts/demo/cases.mjs";
import { orchai, sampleRepository } from "../scripts/demo/stage.mjs";
import { answer, changed, installClaude, write } from "./harness/claude.mjs";
import { windowTest } from "./harness/index.mjs";

const { ticket, analyst, developer } = rounding;
const [SOURCE, TEST] = ["src/total.js", "test/rounding.test.js"];
const TAX_LINE = 8;
const COMMENT = "Name the exact amount before rounding it.";

const firstRound = changed("rounding", SOURCE);
const withTax = (...lines) =>
  firstRound
    .split("\n")
    .toSpliced(TAX_LINE - 1, 1, ...lines)
    .join("\n");
const secondRound = `// Amounts are in cents.\n${withTax("  const exact = (amount * rate) / 100;", "  return Math.round(exact);")}`;
const onRelease = withTax("  return Math.floor((amount * (rate ?? 0)) / 100);");
const resolved = `// Amounts are in cents.\n${withTax("  const exact = (amount * (rate ?? 0)) / 100;", "  return Math.round(exact);")}`;

windowTest("a comment gets a second round, and an agent resolves its conflict", async ({ t, desktop, open }) => {
  const repository = join(desktop.folder, "billing");
  const git = sampleRepository(repository);
  git("switch", "--create", "release");
  writeFileSync(join(repository, SOURCE), onRelease);
  git("commit", "--all", "--message", "Take a missing rate as no tax");
  git("switch", "main");
  const tips = () => ({ main: git("rev-parse", "main"), release: git("rev-parse", "release") });
  const before = tips();
  const model = await installClaude(t, desktop, [
    answer(analyst.report, { verdict: "fix", summary: analyst.summary }),
    ...write(SOURCE, firstRound),
    ...write(TEST, changed("rounding", TEST)),
    answer(developer.report, { summary: developer.summary, tests: [TEST] }),
    ...write(SOURCE, secondRound),
    answer("The exact amount now has a name.", {
      summary: developer.summary,
      tests: [TEST],
      replies: [{ comment: 1, body: "It is called `exact`." }],
    }),
    { text: "Halves are rounded up." },
    ...write(SOURCE, resolved),
    { text: "The rate may still be missing, and the tax is rounded." },
  ]);
  await orchai(desktop.env, ["project", "add", repository, "--check", "node --test"]);
  const page = await open();
  const [source, evidence] = [page.within("article", SOURCE), page.within("region", "Evidence")];

  await page.within("navigation", "Main").click("link", /^billing/);
  await page.click("button", "New ticket");
  await page.fill("Title", ticket.title);
  await page.click("button", "Queue ticket");
  await page.find("heading", new RegExp(ticket.title));
  await evidence.sees("Proven");

  await page.click("tab", /^Files/);
  await source.click("button", `Comment on line ${TAX_LINE - 1}`);
  await page.run(
    (button) => button.dispatchEvent(new MouseEvent("click", { bubbles: true, shiftKey: true })),
    await source.find("button", `Comment on line ${TAX_LINE}`),
  );
  await source.fill(`Comment on lines ${TAX_LINE - 1} to ${TAX_LINE}`, COMMENT);
  await source.click("button", "Add to review");
  await page.click("button", "Request changes");
  await page.click("button", "Send review");

  // The second round opens on what changed, and the comment has followed its lines.
  const comment = source.within("figure", "Comment 1");
  await comment.sees(new RegExp(`Lines ${TAX_LINE} to ${TAX_LINE + 1}.*${COMMENT}.*It is called exact`, "s"));
  assert.ok(model.wasSent(`\`${SOURCE}\`, lines ${TAX_LINE - 1} to ${TAX_LINE}: ${COMMENT}`));
  await page.within("article", TEST).gone();
  await page.click("radio", "Whole fix");
  await page.find("article", TEST);
  await comment.click("button", "Resolve");
  await comment.find("button", "Reopen");

  await page.click("button", "Ask about this fix");
  await page.fill("Your question", "What happens to half a cent?");
  await page.click("button", "Ask");
  await page.within("dialog").sees("Halves are rounded up.");
  await page.click("button", "Close");
  await page.within("status", "Status").sees("Fix ready");

  await page.click("button", "Apply fix");
  const dialog = page.within("dialog", "Apply fix");
  await dialog.click("combobox", "Branch");
  await page.click("option", "release");
  await dialog.within("list", "Conflicting files").sees(SOURCE);
  await dialog.click("button", "Resolve with an agent");
  const resolution = page.within("region", "How the conflict with release was resolved");
  await resolution.sees(
    /The rate may still be missing.*Math\.floor.*const exact = \(amount \* \(rate \?\? 0\)\) \/ 100/s,
  );
  await evidence.sees("Proven");
  assert.ok(model.wasSent("<<<<<<< release"), "the agent found the conflict's markers");
  assert.deepEqual(tips(), before);

  await page.click("button", "Apply fix");
  await dialog.sees("Applies cleanly");
  await dialog.click("button", "Apply");
  await page.sees("Applied to release");

  assert.equal(git("show", `release:${SOURCE}`), resolved.trimEnd());
  assert.equal(git("show", `release:${TEST}`), changed("rounding", TEST).trimEnd());
  assert.deepEqual({ main: git("rev-parse", "main"), release: git("rev-parse", "release^") }, before);
  assert.equal(git("status", "--porcelain", "--branch"), "## main");
});
