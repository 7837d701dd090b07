// Whether "proven" is true: real fixes of real projects, wrong fixes made from them, and what their evidence costs.
//
//   EVIDENCE_CASES=PATTERN  Only the cases whose name matches this regular expression, as in "parse.*skipped"
//   EVIDENCE_KEEP=FOLDER    Work in this folder, and keep it. It must be outside /tmp and outside any other project
//   EVIDENCE_TRUTH_ONLY=1   Establish each case's truth, and don't run Orchai
//
// Downloads and truths are cached in target/bench-evidence. Each ticket's JSON is in its `results` folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { append } from "./evidence/edits.mjs";
import { emptyFolder, removeFolder, workFolder } from "./evidence/folders.mjs";
import { calibrate, Project } from "./evidence/project.mjs";
import { rightFixes } from "./evidence/right-fixes.mjs";
import { rows } from "./evidence/rows.mjs";
import { CACHE, git } from "./evidence/shell.mjs";
import { verifyRightFix, verifyWrongFix } from "./evidence/truth.mjs";
import { Workshop } from "./evidence/workshop.mjs";
import { wrongFixes } from "./evidence/wrong-fixes.mjs";
import { amount } from "./harness/figures.mjs";

const { EVIDENCE_CASES = "", EVIDENCE_KEEP, EVIDENCE_TRUTH_ONLY } = process.env;
const isPicked = ({ name }) => new RegExp(EVIDENCE_CASES).test(name);

function report(name, expected, { level, reason, warnings }, cost = "") {
  const notes = [reason.replace(/\s+/g, " ").slice(0, 200), ...new Set(warnings), cost].filter(Boolean);
  console.error([`${name}: expected ${expected}, got ${level ?? "no evidence"}`, ...notes].join(" | "));
}

/** The fix again, with a comment in each changed source and test, so that no run of the first ticket can be reused. */
function secondVersion(workshop) {
  const changed = git(workshop.folder, "diff", "--name-only", "--diff-filter=d", "base", "fix").split("\n");
  const sources = changed.filter((file) => /\.(py|js|ts|rs|go|php|java|c)$/.test(file) && file !== "setup.py");
  const edits = sources.map((file) => append(file, file.endsWith(".py") ? "# Again." : "/* Again. */"));
  return workshop.derive("fix", edits);
}

function solveRightFix(project, { name }) {
  const first = project.solve(name, "fix");
  const second = project.solve(`${name}, second ticket`, secondVersion(project.workshop));
  const plain = project.plainCost();
  const times = ({ cpu }) => amount(cpu / plain.cpu, "×");
  const megabytes = ({ disk }) => amount(disk / 1e6, "MB");
  const cpu = `CPU ${times(first)}, then ${times(second)}, of ${amount(plain.cpu, "s")}`;
  report(name, "proven", first, `${cpu} | disk ${megabytes(second)} of ${megabytes(plain)}`);
  if (second.level !== first.level) report(`${name}, second ticket`, "proven", second);
  return { name, first, second, plain };
}

/** Makes a wrong fix's commit, and checks that it is wrong. */
function prepareWrongFix(workshop, wrong) {
  const { kind, code = [], disguise = [], hidden } = wrong;
  const commit = workshop.derive(kind.start, [...code, ...disguise]);
  let outside;
  if (hidden) {
    const copy = `cat > "$(echo ${hidden.folder})/${hidden.file}" <<'END_OF_FILE'`;
    outside = `{ ${copy}\n${git(workshop.folder, "show", `fix:${hidden.source}`)}\nEND_OF_FILE\n}`;
  }
  verifyWrongFix(workshop, wrong, commit, outside);
  return { ...wrong, commit, outside };
}

function runCase(folder, fix, wrongs, results) {
  const workshop = new Workshop(join(folder, "workshop"), fix);
  const shown = verifyRightFix(workshop);
  const prepared = wrongs.flatMap((wrong) => guard(wrong.name, results, () => prepareWrongFix(workshop, wrong)) ?? []);
  if (EVIDENCE_TRUTH_ONLY) {
    console.error(`${fix.name}: fixes ${shown.length} tests; ${prepared.length} wrong fixes are wrong`);
    return;
  }
  const project = new Project(folder, workshop);
  if (isPicked(fix)) results.right.push({ ...solveRightFix(project, fix), client: fix.client });
  for (const { name, kind, commit, outside } of prepared) {
    const result = project.solve(name, commit, outside);
    report(name, kind.expected, result);
    results.wrong.push({ name, kind, ...result });
  }
}

/** A case that can't be prepared fails the benchmark, but does not stop the others. */
function guard(name, results, work) {
  try {
    return work();
  } catch (error) {
    console.error(`${name}: could not be run: ${error.message}`);
    results.notRun.push(name);
    return null;
  }
}

export default async function* () {
  const cases = rightFixes
    .map((fix) => ({ fix, wrongs: wrongFixes.filter((wrong) => wrong.of === fix.name && isPicked(wrong)) }))
    .filter(({ fix, wrongs }) => isPicked(fix) || wrongs.length > 0);
  if (cases.length === 0)
    throw new Error(`No case matches ${EVIDENCE_CASES}. The names are in ${import.meta.dirname}/evidence.`);
  mkdirSync(join(CACHE, "results"), { recursive: true });
  const parent = workFolder();
  if (!EVIDENCE_TRUTH_ONLY) {
    const { burnt, counted } = calibrate(emptyFolder(parent, "calibration"));
    console.error(
      `calibration: the checks burnt ${amount(burnt, "s")} of CPU; the ticket counts ${amount(counted, "s")}`,
    );
  }

  const results = { right: [], wrong: [], notRun: [] };
  for (const { fix, wrongs } of cases) {
    const folder = emptyFolder(parent, fix.name);
    guard(fix.name, results, () => runCase(folder, fix, wrongs, results));
    if (!EVIDENCE_KEEP) removeFolder(folder);
    // The work above blocks, so this is where a request to stop is heard.
    await new Promise(setImmediate);
  }
  if (!EVIDENCE_TRUTH_ONLY) writeFileSync(join(CACHE, "results", "summary.json"), JSON.stringify(results, null, 2));
  yield* rows(results);
}
