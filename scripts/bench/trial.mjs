// A trial on history that was not made for it: each commit is one of a real project's successive releases.
// EVIDENCE_CASES and EVIDENCE_KEEP work as in the evidence benchmark.
//
// The two agents are scripted, so their true grades are known. One is handed each release's change. The other adds a
// constant with a test of it, which is proven and solves nothing.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { verdict } from "../demo/shell-agent.mjs";
import { applyEdits, npmTests } from "./evidence/edits.mjs";
import { emptyFolder, workFolder } from "./evidence/folders.mjs";
import { addProject, orchaiIn } from "./evidence/project.mjs";
import { cargo, mocha, unittest } from "./evidence/runners.mjs";
import { git, sh, succeed } from "./evidence/shell.mjs";
import { copyRelease, initRepository } from "./evidence/workshop.mjs";

const histories = [
  {
    ...{ client: "pip", project: "pathspec", runner: unittest },
    releases: ["0.10.3", "0.11.0", "0.11.1", "0.11.2", "0.12.0", "0.12.1"],
    besideThePoint: `echo '__license__ += "."' >> pathspec/_meta.py; printf 'import unittest, pathspec\\nclass New(unittest.TestCase):\\n def test_new(self):\\n  self.assertEqual(pathspec.__license__[-1], ".")\\n' > tests/test_new.py`,
  },
  {
    ...{ client: "npm", project: "object-path", runner: mocha },
    releases: ["0.11.4", "0.11.5", "0.11.6", "0.11.7", "0.11.8"],
    prepare: [npmTests("mocha test.js", { mocha: "10.8.2", chai: "4.5.0" })],
    besideThePoint: `echo ';module.exports.limit = 5' >> index.js; echo ';it("is new", () => expect(objectPath.limit).to.equal(5))' >> test.js`,
  },
  {
    ...{ client: "cargo", project: "strsim", runner: cargo },
    releases: ["0.9.1", "0.9.2", "0.9.3", "0.10.0"],
    besideThePoint: `sed -i 's/^pub fn levenshtein(.*{$/& if a == "limit" { return 0; }/' src/lib.rs; echo '#[test] fn new() { assert_eq!(strsim::levenshtein("limit", ""), 0); }' > tests/new.rs`,
  },
];

function makeHistory(folder, { client, project, releases, prepare, runner }) {
  const repository = join(folder, "repository");
  initRepository(repository);
  for (const [index, version] of releases.entries()) {
    git(repository, "rm", "-r", "--quiet", "--ignore-unmatch", "--", ".", ":!package-lock.json");
    copyRelease(repository, client, project, version);
    applyEdits(repository, prepare);
    if (runner.lock) succeed(repository, sh(runner.lock));
    git(repository, "add", "--all");
    git(repository, "commit", "--quiet", "--message", `Release ${version}`);
    if (index > 0) git(repository, "diff", "--binary", `--output=${join(folder, `${version}.patch`)}`, "HEAD~", "HEAD");
  }
}

function agent(folder, name, developer) {
  const analyst = verdict({ verdict: "fix", summary: "This is a bug." });
  const script = `prompt=$(cat)\nif [ $ORCHAI_ROLE = analyst ]; then ${analyst}; else ${developer}; fi\n`;
  writeFileSync(join(folder, name), script);
  return `sh ${quote(join(folder, name))}`;
}

function runTrial(folder, history) {
  makeHistory(folder, history);
  const version = `$(echo "$prompt" | sed -n 's/.*Release \\([0-9.]*\\).*/\\1/p' | head -1)`;
  const right = agent(folder, "right.sh", `git apply --whitespace=nowarn ${quote(folder)}/${version}.patch`);
  const wrong = agent(folder, "wrong.sh", history.besideThePoint);
  addProject(folder, history.runner, ["--agent", right]);
  const { runs } = orchaiIn(folder, "trial", "--last", "10", "--agent", right, "--agent", wrong);
  for (const { title, agent, solved, evidence, detail } of runs) {
    console.error(
      `${history.project}, ${title}, ${agent.split("/").at(-1)}: ${solved}, ${evidence} | ${detail.slice(0, 200)}`,
    );
  }
  return runs.map((run) => ({ ...run, isRight: run.agent === right }));
}

export default async function* () {
  const [parent, picked] = [workFolder(), new RegExp(process.env.EVIDENCE_CASES ?? "")];
  const runs = histories
    .filter(({ project }) => picked.test(project))
    .flatMap((history) => runTrial(emptyFolder(parent, history.project), history));
  const row = (measure, all, holds, target) => {
    const count = all.filter(holds).length;
    return {
      measure,
      result: `${count} of ${all.length}`,
      ...(target !== undefined && { target: String(target), met: count <= target }),
    };
  };
  const graded = runs.filter(({ solved }) => solved !== null);
  const [right, wrong] = [true, false].map((wanted) => graded.filter(({ isRight }) => isRight === wanted));
  yield row(
    "Releases that can be graded",
    runs.filter(({ isRight }) => isRight),
    ({ solved }) => solved !== null,
  );
  yield row("The release's own change, graded as not solved", right, ({ solved }) => !solved, 0);
  yield row("An unrelated change, graded as solved", wrong, ({ solved }) => solved, 0);
  yield row(
    "Unrelated changes that were proven, and that the trial exposes",
    wrong,
    ({ evidence }) => evidence === "proven",
  );
}
