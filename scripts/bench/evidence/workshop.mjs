// A git repository in which a case's versions are made, and run with plain commands. Orchai never sees it.
//
// It has three tags: `base`, `fix`, and `tests`, which is the base with the fix's tests.
import { createHash } from "node:crypto";
import { appendFileSync, cpSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { download } from "./download.mjs";
import { applyEdits } from "./edits.mjs";
import { attempt, CACHE, git, sh, succeed } from "./shell.mjs";

/** What a repository ignores, and what packaging adds to an archive. */
const IGNORED = [
  ...["/.venv", "/node_modules", "/target", "/build", "/.m2", "__pycache__", ".pytest_cache", ".phpunit.result.cache"],
  ...["local_*", "*.egg-info", "/PKG-INFO", "/Cargo.toml.orig", "/.cargo_vcs_info.json", "/coverage", "/.nyc_output"],
];
const TEST_FILE = /(^|\/)(tests?|__tests__)(\/|\.\w+$)|(^|\/)test_\w+\.py$|_test\.go$/;

function cacheFile(kind, inputs) {
  const text = JSON.stringify(inputs, (_, value) => (value instanceof RegExp ? String(value) : value));
  mkdirSync(join(CACHE, kind), { recursive: true });
  return join(CACHE, kind, createHash("sha256").update(text).digest("hex").slice(0, 16));
}

export function initRepository(folder) {
  mkdirSync(folder, { recursive: true });
  git(folder, "init", "--quiet", "--initial-branch=main");
  git(folder, "config", "user.name", "Sample Developer");
  git(folder, "config", "user.email", "developer@example.test");
}

/** Puts a release's files in a repository. */
export function copyRelease(folder, client, project, version) {
  const filter = (path) => basename(path) !== ".git";
  cpSync(download(client, project, version), folder, { recursive: true, filter });
  appendFileSync(join(folder, ".gitignore"), `\n${IGNORED.join("\n")}\n`);
}

export class Workshop {
  #isSetUp = false;

  constructor(folder, fix) {
    this.folder = folder;
    this.fix = fix;
    initRepository(folder);
    const { client, project, releases, prepare, bug, tests, inlineTests, runner } = fix;
    const inputs = [client, project, releases, prepare, bug, tests, inlineTests, runner.lock, IGNORED, TEST_FILE];
    const bundle = cacheFile("repositories", inputs);
    if (existsSync(bundle)) {
      git(folder, "fetch", "--quiet", bundle, "refs/tags/*:refs/tags/*");
      return;
    }
    this.#makeVersions();
    git(folder, "bundle", "create", "--quiet", `${bundle}.partial`, "--tags");
    renameSync(`${bundle}.partial`, bundle);
  }

  #makeVersions() {
    const { releases = [], bug, tests, inlineTests = [] } = this.fix;
    this.#commitRelease("base", releases[0], bug);
    // The lock file stays, so that both versions have the same dependencies.
    git(this.folder, "rm", "-r", "--quiet", "--", ".", ":!package-lock.json");
    this.#commitRelease("fix", releases[1], tests);

    const changed = git(this.folder, "diff", "--name-only", "--no-renames", "base", "fix").split("\n");
    const testFiles = changed.filter((file) => TEST_FILE.test(file));
    this.checkOut("base");
    if (testFiles.length > 0) git(this.folder, "restore", "--source=fix", "--", ...testFiles);
    applyEdits(this.folder, inlineTests);
    git(this.folder, "tag", "tests", this.#commit());
  }

  #commitRelease(tag, version, edits) {
    const { client, project, prepare, runner } = this.fix;
    copyRelease(this.folder, client, project, version);
    applyEdits(this.folder, prepare);
    applyEdits(this.folder, edits);
    if (runner.lock) succeed(this.folder, sh(runner.lock));
    git(this.folder, "tag", tag, this.#commit());
  }

  #commit() {
    git(this.folder, "add", "--all");
    git(this.folder, "commit", "--quiet", "--allow-empty", "--message", this.fix.project);
    return git(this.folder, "rev-parse", "HEAD").trim();
  }

  checkOut(commit) {
    git(this.folder, "checkout", "--quiet", "--force", "--detach", commit);
    git(this.folder, "clean", "--quiet", "--force", "-d");
  }

  /** The commit that the edits make of `start`. */
  derive(start, edits) {
    this.checkOut(start);
    applyEdits(this.folder, edits);
    return this.#commit();
  }

  /** The exit code and the output of a shell line on a commit. They are cached. */
  run(commit, line) {
    const { setup } = this.fix.runner;
    const file = cacheFile("runs", [git(this.folder, "rev-parse", `${commit}^{tree}`), setup, line]);
    if (existsSync(file)) return JSON.parse(readFileSync(file, "utf8"));
    if (setup && !this.#isSetUp) {
      this.checkOut("fix");
      succeed(this.folder, sh(setup));
      this.#isSetUp = true;
    }
    this.checkOut(commit);
    // Python trusts a compiled file whose source has the same size and was written in the same second.
    const { status, stdout } = attempt(this.folder, sh(`exec 2>&1; ${line}`), { PYTHONDONTWRITEBYTECODE: "1" });
    const result = { status, output: stripVTControlCharacters(stdout) };
    writeFileSync(file, JSON.stringify(result));
    return result;
  }
}
