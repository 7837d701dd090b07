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
const secondRound = withTax("  const exact = (amount * rate) / 100;", "  return Math.round(exact);");
const onRelease = withTax("  return Math.floor((amount * (rate ?? 0)) / 100);");
const resolved = withTax("  const exact = (amount * (rate ?? 0)) / 100;", "  return Math.round(exact);");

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
    answer("The exact amount now has a name.", { summary: developer.summary, tests: [TEST] }),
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

  await source.click("button", `Comment on line ${TAX_LINE}`);
  await source.fill("Comment", COMMENT);
  await source.click("button", "Add to review");
  await page.click("button", "Request changes");
  await page.click("button", "Send review");
  await page.sees("The exact amount now has a name.");
  await source.sees("const exact");
  assert.ok(model.wasSent(`\`${SOURCE}\`, line ${TAX_LINE}: ${COMMENT}`));
  await page.find("article", TEST);
  await page.click("radio", "Since last review");
  await page.within("article", TEST).gone();

  await page.click("button", "Apply fix");
  const dialog = page.within("dialog", "Apply fix");
  await dialog.click("combobox", "Branch");
  await page.click("option", "release");
  await dialog.within("list", "Conflicting files").sees(SOURCE);
  await dialog.click("button", "Resolve with an agent");
  await source.sees("const exact = (amount * (rate ?? 0)) / 100");
  await evidence.sees("Proven");
  assert.ok(model.wasSent("<<<<<<<"), "the agent found the conflict's markers");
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
