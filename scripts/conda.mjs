// Tools that come from conda-forge. micromamba installs each in a folder of its own, under test-runners.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, root } from "./run.mjs";

/** Installs `packages` in `folder`, unless they are there already. Returns why it could not, or null. */
export function installFromConda(folder, packages) {
  const [stamp, wanted] = [join(folder, ".installed-packages"), packages.join(" ")];
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return null;
  if (process.platform !== "linux") return "its tools are installed on Linux only";
  if (outputOf("micromamba", ["--version"]) === null) return "installing its tools needs micromamba";
  console.log(`Installing ${wanted} in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  const create = ["create", "-y", "-q", "-p", folder, "--override-channels", "-c", "conda-forge", ...packages];
  const { status } = spawnSync("micromamba", create, { cwd: root, stdio: "inherit" });
  if (status !== 0) return `micromamba could not install ${wanted}`;
  writeFileSync(stamp, wanted);
  return null;
}
