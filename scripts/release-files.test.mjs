import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { collect, versionOf } from "./release-files.mjs";
import { root } from "./run.mjs";

function folderWith(context, files) {
  const folder = mkdtempSync(join(tmpdir(), "orchai-release-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text, { mode: 0o755 });
  }
  return folder;
}

const checkout = {
  "Cargo.toml": '[workspace.package]\nrust-version = "1.95"\nversion = "1.2.3"\n',
  "package.json": '{"version": "1.2.3"}',
  "package-lock.json": '{"version": "1.2.3"}',
};

test("this checkout's files agree on its version", () => {
  assert.match(versionOf(root), /^\d+\.\d+\.\d+/);
});

test("a tag must be the version with a v before it", (context) => {
  const folder = folderWith(context, checkout);
  assert.equal(versionOf(folder, "v1.2.3"), "1.2.3");
  for (const tag of ["v1.2.4", "v1.2.3-rc.1", "v1.2", "1.2.3", ""]) {
    assert.throws(() => versionOf(folder, tag), /Tag it v1\.2\.3/);
  }
});

test("a file that has another version is named", (context) => {
  const folder = folderWith(context, { ...checkout, "package-lock.json": '{"version": "1.2.2"}' });
  assert.throws(() => versionOf(folder, "v1.2.3"), /package-lock\.json has version 1\.2\.2/);
});

test("a release gets this version's installer, and a command line that can be run", (context) => {
  const installers = (version) =>
    ["deb/a_V_x.deb", "dmg/a_V_x.dmg", "nsis/a_V_x.exe"].map((file) => [
      `bundle/${file.replace("V", version)}`,
      version,
    ]);
  const others = { orchai: "program", "orchai.exe": "program", "files/stale": "" };
  const built = folderWith(context, { ...Object.fromEntries(["1.2.2", "1.2.3"].flatMap(installers)), ...others });
  const to = join(built, "files");
  assert.throws(() => collect(built, to, "2.0.0"), /no installer of version 2\.0\.0/);

  const [installer, archive] = collect(built, to, "1.2.3");
  assert.deepEqual(readdirSync(to).sort(), [installer, archive]);
  assert.equal(readFileSync(join(to, installer), "utf8"), "1.2.3");
  if (process.platform === "win32") return assert.equal(readFileSync(join(to, archive), "latin1").slice(0, 2), "PK");
  assert.match(execFileSync("tar", ["-tvzf", archive], { cwd: to, encoding: "utf8" }), /^-rwx.* orchai\n$/);
});
