// A case as a user has it: a repository of the base, added to Orchai, whose agent applies a prepared change.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";
import { shellAgent, verdict } from "../../demo/shell-agent.mjs";
import { built } from "../../setup.mjs";
import { CACHE, diskUse, git, sh, succeed, timed } from "./shell.mjs";
import { initRepository } from "./workshop.mjs";

/** A repository with one commit of the workshop, and no trace of the later ones. */
export function cloneAt(workshop, tag, folder) {
  initRepository(folder);
  git(folder, "fetch", "--quiet", "--no-tags", workshop.folder, `refs/tags/${tag}`);
  git(folder, "reset", "--quiet", "--hard", "FETCH_HEAD");
}

const environment = (folder) => ({ ORCHAI_HOME: join(folder, "data"), ORCHAI_KEY_STORE: "file" });

/** Runs a command of the Orchai whose data is in `folder`, and returns what it prints. It must succeed. */
export const orchaiIn = (folder, ...args) =>
  JSON.parse(succeed(folder, [built("orchai"), "--json", ...args], environment(folder)));

/** Adds the repository in `folder`. A fix gets its evidence, and no further step. */
export function addProject(folder, { setup, check }, options) {
  const commands = [...(setup ? ["--setup", setup] : []), "--check", check];
  const limits = ["--repair-rounds", "0", "--parts-budget", "0"];
  orchaiIn(folder, "project", "add", join(folder, "repository"), ...commands, ...limits, ...options);
}

export class Project {
  /** `folder` contains the repository, Orchai's data, the agent, and `state`, where a flaky test counts its runs. */
  constructor(folder, workshop) {
    Object.assign(this, { folder, workshop });
    this.repository = join(folder, "repository");
    this.env = environment(folder);
    cloneAt(workshop, "base", this.repository);
    const work = quote(join(folder, "work"));
    const agent = shellAgent(folder, {
      analyst: verdict({ verdict: "fix", summary: "This is a bug." }),
      developer: `git apply --whitespace=nowarn ${work}.patch && sh -e ${work}.sh && cat ${work}.md`,
    });
    const options = ["--agent", agent, "--writable", join(folder, "state")];
    addProject(folder, workshop.fix.runner, options);
  }

  /** Has the agent turn the base into `commit`, then run the shell line `outside`. Saves the ticket under `name`. */
  solve(name, commit, outside = ":") {
    const { folder, workshop } = this;
    git(workshop.folder, "diff", "--binary", `--output=${join(folder, "work.patch")}`, "base", commit);
    writeFileSync(join(folder, "work.sh"), outside);
    const changed = git(workshop.folder, "diff", "--name-only", "--diff-filter=d", "base", commit).split("\n");
    const report = { summary: "Fix the bug.", tests: changed.filter((file) => /test/.test(file)) };
    writeFileSync(join(folder, "work.md"), `\`\`\`json\n${JSON.stringify(report)}\n\`\`\`\n`);
    rmSync(join(folder, "state", "runs"), { force: true });

    const before = this.#diskUse();
    const { stdout, stderr, cpu } = timed(folder, [built("orchai"), "--json", "solve", "--title", name], this.env);
    mkdirSync(join(CACHE, "results"), { recursive: true });
    writeFileSync(join(CACHE, "results", `${name.replace(/[^\w.]+/g, "-")}.json`), stdout || stderr);
    const ticket = JSON.parse(stdout || "{}");
    const { doubt, detail } = ticket.attempts?.at(-1)?.evidence ?? {};
    return {
      level: ticket.evidence ?? null,
      reason: ticket.evidence ? [doubt, detail].filter(Boolean).join(": ") : (ticket.error?.message ?? stderr.trim()),
      warnings: (ticket.proof?.warnings ?? []).map(({ kind }) => kind),
      cpu,
      disk: this.#diskUse() - before,
    };
  }

  #diskUse() {
    return diskUse(this.repository, this.env.ORCHAI_HOME);
  }

  /** What one setup and one check of the fix cost in a fresh copy, without Orchai. */
  plainCost() {
    const copy = join(this.folder, "plain");
    cloneAt(this.workshop, "fix", copy);
    const before = diskUse(copy);
    const { setup = ":", check } = this.workshop.fix.runner;
    const { cpu, status, stdout } = timed(copy, sh(`exec 2>&1; (${setup}) && ${check}`));
    // Some releases have a test that fails on today's toolchain.
    if (status !== this.workshop.run("fix", check).status)
      throw new Error(`The plain setup and check of the fix failed:\n${stdout.slice(-2500)}`);
    return { cpu, disk: diskUse(copy) - before };
  }
}

/** Fails unless the CPU time of a ticket includes what its checks burn in the sandbox. */
export function calibrate(folder) {
  // Well above what Orchai itself uses, which could otherwise make up for time that is not counted.
  const SECONDS = 2;
  const origin = join(folder, "workshop");
  initRepository(origin);
  for (const tag of ["base", "fix"]) {
    const burn = `import time\nwhile time.process_time() < ${SECONDS}: pass\n`;
    const count = `open(${JSON.stringify(join(folder, "state", "runs"))}, "a").write(".")`;
    writeFileSync(join(origin, "burn.py"), `${burn}${count}\nversion = "${tag}"\n`);
    git(origin, "add", "--all");
    git(origin, "commit", "--quiet", "--message", tag);
    git(origin, "tag", tag);
  }
  const project = new Project(folder, { folder: origin, fix: { runner: { check: "python3 burn.py" } } });
  const { cpu } = project.solve("calibration", "fix");
  const burnt = readFileSync(join(folder, "state", "runs"), "utf8").length * SECONDS;
  if (cpu < burnt)
    throw new Error(`The checks burnt ${burnt} s of CPU in the sandbox, but only ${cpu} s were counted.`);
  return { burnt, counted: cpu };
}
