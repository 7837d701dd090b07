import { screen, within } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import type { Evidence, Proof } from "@/api/bindings";
import { setLanguage } from "@/i18n";
import { attempt, commandRun, ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { EvidencePanel } from "./EvidencePanel";
import { fixOf } from "./fix";

afterEach(() => setLanguage("en"));

const named = (prefix: string, length: number, message = "") =>
  Array.from({ length }, (_, index) => ({ id: `${prefix} ${index}`, message }));

const proof: Proof = {
  coarse: false,
  fixed: named("rounds", 2, "<img src=x> **1.01** != 1.00"),
  broken: [],
  already_failing: named("prints", 3),
  flaky: [],
  still_passing: 1412,
  warnings: [],
};

async function panel(changes: Partial<Evidence>) {
  const evidence: Evidence = {
    commit: "fix",
    level: "proven",
    doubt: null,
    detail: null,
    tests: ["total.test.js"],
    runs: [{ ...commandRun, purpose: "check_fix", output: "raw output" }],
    flags: [{ kind: "test_changed", path: "old.test.js" }],
    ...changes,
  };
  const fix = fixOf(ticket, { ...attempt, evidence });
  if (!fix) throw new Error("The sample has no fix.");
  return show(<EvidencePanel fix={fix} />);
}

const button = (name: string) => screen.getByRole("button", { name });

test("a proof leads with its counts, and each name opens its message as plain text", async () => {
  const { user, container } = await panel({ proof });
  expect(container).toHaveTextContent(/^ProvenFixes 2 tests\. 1,412 still pass\. 3 already failed\./);
  expect(container).not.toHaveTextContent(/1\.01|prints 0|raw output|old\.test\.js/);
  await user.click(button("rounds 1"));
  expect(screen.getByText("<img src=x> **1.01** != 1.00")).toBeVisible();

  await user.click(screen.getByRole("button", { name: /^Already failing 3/ }));
  await user.click(button("prints 2"));
  expect(screen.getByText(/No message was kept/)).toBeVisible();
});

test("characters that would reorder a name, a message or a warning are shown as escapes", async () => {
  const text = "pays\u202e01";
  const warnings: Proof["warnings"] = [{ kind: "test_removed", subject: text, message: "" }];
  const { user } = await panel({ proof: { ...proof, fixed: [{ id: text, message: text }], warnings } });
  await user.click(button("pays\\u{202e}01"));
  expect(screen.getAllByText("pays\\u{202e}01")).toHaveLength(3);
});

test("thousands of broken tests come first, a few at a time, and can be searched", async () => {
  const broken = named("Échéance", 5000);
  const { user } = await panel({ level: "checks_fail", doubt: "fix_fails", proof: { ...proof, broken } });
  const rows = () => screen.getByRole("list", { name: "Broken" }).children;
  expect(screen.getByText(/Breaks 5,000 tests\./)).toBeVisible();
  expect(screen.queryByRole("list", { name: "Fixed" })).toBeNull();
  expect(rows()).toHaveLength(5);
  await user.click(screen.getByText("Show 100 more"));
  expect(rows()).toHaveLength(105);
  await user.type(screen.getByLabelText("Find a test"), "echeance 4999");
  expect([...rows()].map((row) => row.textContent)).toEqual(["Échéance 4999"]);
});

test("a check that fails outside its tests shows its output", async () => {
  await panel({ level: "checks_fail", doubt: "fix_fails", proof });
  expect(screen.getByText("The checks fail with the fix.")).toBeVisible();
  expect(screen.getByText("raw output")).toBeVisible();
});

test("a coarse proof says so, and counts no test", async () => {
  const { container } = await panel({ proof: { ...proof, coarse: true } });
  expect(container).toHaveTextContent(/fails without the fix.*coarser.*raw output/);
  expect(container).not.toHaveTextContent(/still pass|rounds 0/);
});

test("evidence with no proof shows its test files, its flags and its output", async () => {
  const { container } = await panel({});
  expect(container).toHaveTextContent(/total\.test\.js fails without the fix.*existing test old\.test\.js.*raw output/);
});

test("counts, warnings and the engine's detail are in the window's language", async () => {
  await setLanguage("fr");
  const { container } = await panel({
    level: "checks_pass",
    doubt: "bad_report",
    detail: "Try again later.",
    detail_i18n: { id: "try-later-hint", args: {} },
    proof: {
      ...proof,
      flaky: named("waits", 1),
      warnings: [{ kind: "test_removed", subject: "adds <b>tax</b>", message: "In English" }],
    },
  });
  expect(container).toHaveTextContent("Corrige 2 tests. 1 412 passent toujours. 3 échouaient déjà. 1 instable.");
  expect(container).toHaveTextContent("Un rapport de tests est inutilisable. Réessayez plus tard.");
  const warnings = within(screen.getByRole("list", { name: "Avertissements" })).getAllByRole("listitem");
  expect(warnings.map((row) => row.textContent)).toEqual(["Ce test n’est plus lancé adds <b>tax</b>"]);
});

test("the parts that the proof passes without lead to the diff, and those that were not tried are counted", async () => {
  const parts: Evidence["parts"] = [
    { path: "total.js", line: 3, lines: 1, result: "needed" },
    { path: "total.js", line: 20, lines: 4, result: "no_difference" },
    { path: "tax.js", line: null, lines: 0, result: "not_tried" },
  ];
  const { container } = await panel({ proof, parts, parts_budget_secs: 30 });
  expect(button("Parts that the proof passes without 1 of 3 1 not tried")).toBeVisible();
  expect(screen.getByRole("link", { name: "total.js:20-23" })).toHaveAttribute(
    "href",
    "/?tab=files&file=total.js&line=20",
  );
  expect(container).toHaveTextContent("for 30 s at most");
});

test("evidence from a worker names it", async () => {
  await panel({ proof, worker: "build" });
  expect(screen.getByText("Ran on the worker build")).toBeVisible();
});
