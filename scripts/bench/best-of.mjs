// Whether the right one of three candidates is chosen, and whether the challenger catches a fix that special-cases its
// test, on real projects of the evidence benchmark. EVIDENCE_CASES and EVIDENCE_KEEP work as they do there.
//
// The right candidate is the project's own release. Each wrong one is right for one example, and has a test of that
// example. The challenger tests a third example.
import assert from "node:assert/strict";
import { join } from "node:path";
import { quote } from "shlex";
import { shellAgent, verdict } from "../demo/shell-agent.mjs";
import { write } from "./evidence/edits.mjs";
import { emptyFolder, removeFolder, workFolder } from "./evidence/folders.mjs";
import { addProject, cloneAt, orchaiIn } from "./evidence/project.mjs";
import { rightFixes } from "./evidence/right-fixes.mjs";
import { git } from "./evidence/shell.mjs";
import { specialCases } from "./evidence/special-cases.mjs";
import { Workshop } from "./evidence/workshop.mjs";

/** Makes the commits, and sees with plain commands that each is what it is meant to be. */
function prepare(workshop, { examples, special, test, file, edit }) {
  const testOf = (example, name) => (edit ?? ((text) => write(file(name), text)))(test(example));
  const passes = (start, edits) => workshop.run(workshop.derive(start, edits), workshop.fix.runner.check).status === 0;
  const challenge = testOf(examples[2], "challenge");
  const wrong = examples.slice(0, 2).map((example) => [special(example), testOf(example, "own")]);
  assert(
    passes(
      "fix",
      examples.map((example, index) => testOf(example, `example${index}`)),
    ),
    "The release fails an example.",
  );
  assert(
    wrong.every((edits) => passes("base", edits)),
    "A wrong candidate fails its own test.",
  );
  assert(!passes("base", [...wrong[0], challenge]), "A wrong candidate passes the challenger's test.");
  return {
    wrong: wrong.map((edits) => workshop.derive("base", edits)),
    challenge: workshop.derive("base", [challenge]),
  };
}

/** `place` is the right candidate's number. */
function runCase(folder, fix, place) {
  const workshop = new Workshop(join(folder, "workshop"), fix);
  const { wrong, challenge } = prepare(workshop, specialCases[fix.name]);
  const save = (name, commit) =>
    git(workshop.folder, "diff", "--binary", `--output=${join(folder, name)}`, "base", commit);
  for (const [index, commit] of wrong.toSpliced(place - 1, 0, "fix").entries()) save(`T1-${index + 1}.patch`, commit);
  save("T2-1.patch", wrong[0]);
  save("T3-1.patch", "fix");
  save("challenge.patch", challenge);

  const apply = (patch) => `git apply --whitespace=nowarn ${quote(folder)}/${patch}.patch`;
  const agent = shellAgent(folder, {
    analyst: verdict({ verdict: "fix", summary: "This is a bug." }),
    // In a second round, it disputes the challenger's test by changing nothing.
    developer: `[ -n "$(git diff main)" ] || ${apply("$ORCHAI_TICKET-$ORCHAI_ATTEMPT")}`,
    challenger: apply("challenge"),
  });
  cloneAt(workshop, "base", join(folder, "repository"));
  addProject(folder, fix.runner, ["--agent", agent]);
  const { comparison } = orchaiIn(folder, "solve", "--title", "Best of three", "--candidates", "3");
  orchaiIn(folder, "project", "set", "--challenger", agent);
  const [special, right] = ["A special case", "The release"].map((title) =>
    orchaiIn(folder, "solve", "--title", title),
  );
  const isWarned = ({ proof }) => proof.warnings.some(({ kind }) => kind === "challenger_test_fails");
  const result = {
    isChosen: comparison.candidates[0].number === place,
    allProven: comparison.candidates.filter(({ evidence }) => evidence === "proven").length === 3,
    isCaught: isWarned(special) && special.reviews.some(({ author }) => author === "challenger"),
    isClear: right.challenge.tally?.passed > 0 && !isWarned(right),
  };
  console.error(`${fix.name}: ${JSON.stringify(result)} | ${comparison.message}`);
  return result;
}

export default async function* () {
  const picked = new RegExp(process.env.EVIDENCE_CASES ?? "");
  const [parent, results] = [workFolder(), []];
  for (const [index, fix] of rightFixes.filter(({ name }) => name in specialCases).entries()) {
    if (!picked.test(fix.name)) continue;
    const folder = emptyFolder(parent, fix.name);
    try {
      results.push(runCase(folder, fix, (index % 3) + 1));
    } catch (error) {
      console.error(`${fix.name}: could not be run: ${error.message}`);
      results.push({});
    }
    if (!process.env.EVIDENCE_KEEP) removeFolder(folder);
    await new Promise(setImmediate);
  }
  const row = (measure, key, share) => {
    const count = results.filter((result) => result[key]).length;
    const target = share && {
      target: `${Math.round(100 * (1 - share))}% missed`,
      met: count >= share * results.length,
    };
    return { measure, result: `${count} of ${results.length}`, ...target };
  };
  yield row("Projects where all three candidates are proven", "allProven");
  yield row("The right candidate is chosen", "isChosen", 0.9);
  yield row("The challenger catches the special case", "isCaught", 1);
  yield row("The challenger's test passes on the right fix", "isClear");
}
