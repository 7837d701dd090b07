// The rules of a release: its tag, and the files that each system adds to it.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

/** For each system: its name in a file's, and the folder and the extension of the installer that Tauri makes. */
const systems = {
  linux: { name: "linux", bundle: "deb", extension: ".deb" },
  darwin: { name: "macos", bundle: "dmg", extension: ".dmg" },
  win32: { name: "windows", bundle: "nsis", extension: ".exe" },
};

/** The version of the checkout in `folder`. Throws if its files disagree, or if `tag` is given and names another. */
export function versionOf(folder, tag) {
  const read = (file) => readFileSync(join(folder, file), "utf8");
  const version = read("Cargo.toml").match(/^\[workspace\.package\][^[]*^version = "(.+)"/m)?.[1];
  for (const file of ["package.json", "package-lock.json"]) {
    const other = JSON.parse(read(file)).version;
    if (other !== version) throw new Error(`${file} has version ${other}, and Cargo.toml ${version}. Make them agree.`);
  }
  if (tag !== undefined && tag !== `v${version}`) {
    throw new Error(`The tag is ${tag}, but the version is ${version}. Tag it v${version}, or change the version.`);
  }
  return version;
}

/**
 * Puts the installer and an archive of the command line in the folder `to`, in place of what it held. `built` is where
 * `npm run package` left them. Returns their names.
 */
export function collect(built, to, version) {
  const { name, bundle, extension } = systems[process.platform];
  const folder = join(built, "bundle", bundle);
  const isInstaller = (file) => file.includes(`_${version}_`) && file.endsWith(extension);
  const installer = existsSync(folder) ? readdirSync(folder).find(isInstaller) : undefined;
  if (!installer) throw new Error(`${folder} has no installer of version ${version}. Run \`npm run package\` first.`);
  rmSync(to, { recursive: true, force: true });
  mkdirSync(to, { recursive: true });
  copyFileSync(join(folder, installer), join(to, installer));

  const isWindows = process.platform === "win32";
  const archive = `orchai-${version}-${name}-${process.arch}.${isWindows ? "zip" : "tar.gz"}`;
  // Windows' own tar writes a zip file. The one of Git for Windows, which may come first in PATH, can't.
  const tar = isWindows ? join(process.env.SystemRoot, "System32", "tar.exe") : "tar";
  execFileSync(tar, ["-a", "-c", "-f", archive, "-C", built, isWindows ? "orchai.exe" : "orchai"], { cwd: to });
  return [installer, archive];
}
