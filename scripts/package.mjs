// Builds this system's installer, with the window and the command line in it: a .deb, a .dmg or a setup .exe.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, run } from "./run.mjs";
import { buildApp, programsOf, setUpApp } from "./setup.mjs";

const COMPLETIONS = {
  bash: "/usr/share/bash-completion/completions/orchai",
  zsh: "/usr/share/zsh/vendor-completions/_orchai",
  fish: "/usr/share/fish/vendor_completions.d/orchai.fish",
};

const release = programsOf("release");
const staging = join(release, "staging");
const suffix = process.platform === "win32" ? ".exe" : "";
const orchai = join(release, `orchai${suffix}`);

/** Tauri installs a second program beside the window if its name ends with the target's. */
function stageCommandLine() {
  const target = outputOf("rustc", ["--print", "host-tuple"]).trim();
  copyFileSync(orchai, join(staging, `orchai-${target}${suffix}`));
  return join(staging, "orchai");
}

/** The packages, with their versions, of the libraries that both programs load. */
function linkedPackages() {
  // dpkg-shlibdeps wants to be in a source package.
  mkdirSync(join(staging, "debian"));
  writeFileSync(join(staging, "debian", "control"), "");
  const args = ["-O", "--warnings=0", orchai, join(release, "orchai-desktop")];
  const found = execFileSync("dpkg-shlibdeps", args, { cwd: staging, encoding: "utf8" });
  return found.trim().replace("shlibs:Depends=", "").split(", ");
}

function debianSettings() {
  const files = {};
  for (const [shell, installed] of Object.entries(COMPLETIONS)) {
    files[installed] = join(staging, shell);
    writeFileSync(files[installed], execFileSync(orchai, ["completions", shell]));
  }
  return { files, depends: [...linkedPackages(), "git (>= 1:2.39)", "bubblewrap", "ca-certificates"] };
}

setUpApp();
buildApp({ release: true });
if (process.platform === "linux" && outputOf("dpkg-shlibdeps", ["--version"]) === null) {
  console.log(`A .deb takes Debian's tools. Copy orchai and orchai-desktop from ${release} to a folder of your PATH.`);
  process.exit(0);
}
for (const folder of [staging, join(release, "bundle")]) rmSync(folder, { recursive: true, force: true });
mkdirSync(staging);
const bundle = { externalBin: [stageCommandLine()] };
if (process.platform === "linux") bundle.linux = { deb: debianSettings() };
writeFileSync(join(staging, "bundle.json"), JSON.stringify({ bundle }));
run(process.execPath, ["node_modules/@tauri-apps/cli/tauri.js", "bundle", "--config", join(staging, "bundle.json")]);
