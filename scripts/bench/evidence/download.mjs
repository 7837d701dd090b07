// Source archives, fetched by each registry's own client with the user's settings, and unpacked in the cache.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { attempt, CACHE, succeed } from "./shell.mjs";

function unpack(archive, folder) {
  mkdirSync(join(folder, "source"));
  succeed(folder, ["tar", "--extract", "--no-same-owner", "--strip-components=1", "-C", "source", "--file", archive]);
}

const archiveIn = (folder) => readdirSync(folder).find((file) => /\.(tgz|tar\.\w+)$/.test(file));

/** Each leaves the release in `source`, under the empty folder that it is given. */
const clients = {
  pip(folder, name, version) {
    succeed(folder, ["python3", "-m", "pip", "download", "--no-deps", "--no-binary", name, `${name}==${version}`]);
    unpack(archiveIn(folder), folder);
  },
  npm(folder, name, version) {
    succeed(folder, ["npm", "pack", "--ignore-scripts", "--pack-destination", folder, `${name}@${version}`]);
    unpack(archiveIn(folder), folder);
  },
  cargo(folder, name, version) {
    const manifest = `[package]\nname = "download"\nedition = "2021"\n[lib]\npath = "lib.rs"\n[workspace]\n`;
    writeFileSync(join(folder, "Cargo.toml"), `${manifest}[dependencies]\n${name} = "=${version}"\n`);
    succeed(folder, ["cargo", "fetch"]);
    const cache = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "cache");
    const archives = readdirSync(cache).map((registry) => join(cache, registry, `${name}-${version}.crate`));
    unpack(archives.find(existsSync), folder);
  },
  apt(folder, name) {
    succeed(folder, ["apt-get", ...privateApt(), "source", "--download-only", "--tar-only", "--only-source", name]);
    unpack(archiveIn(folder), folder);
  },
};

/** Options that give apt a list of Debian's sources and a state of its own, so that the system's stay as they are. */
function privateApt() {
  const folder = join(CACHE, "apt");
  const settings = {
    "Dir::Etc::SourceList": join(folder, "sources.list"),
    "Dir::Etc::SourceParts": join(folder, "parts"),
    "Dir::State::Lists": join(folder, "lists"),
    "Dir::Cache": join(folder, "cache"),
  };
  const options = Object.entries(settings).flatMap(([name, value]) => ["-o", `${name}=${value}`]);
  if (existsSync(join(folder, "updated"))) return options;

  const format = ["--format", "$(REPO_URI) $(RELEASE) main"];
  const { stdout } = attempt(CACHE, ["apt-get", "indextargets", ...format, "Label: Debian", "Component: main"]);
  const source = stdout.split("\n").find((line) => / [a-z]+ main$/.test(line));
  if (!source)
    throw new Error("apt knows no Debian archive. Use Debian for this case, and run `apt-get update` first.");
  for (const part of ["parts", "lists/partial", "cache"]) mkdirSync(join(folder, part), { recursive: true });
  const keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
  writeFileSync(join(folder, "sources.list"), `deb-src [signed-by=${keyring}] ${source}\n`);
  succeed(folder, ["apt-get", ...options, "update", "--error-on=any"]);
  writeFileSync(join(folder, "updated"), "");
  return options;
}

/** The folder of a release's files. Debian has one version of a package, so apt takes none. */
export function download(client, name, version = "debian") {
  const release = join(CACHE, "sources", `${client}-${name.replace("/", "-")}-${version}`);
  if (existsSync(release)) return release;
  const folder = `${release}.partial`;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  clients[client](folder, name, version);
  renameSync(join(folder, "source"), release);
  rmSync(folder, { recursive: true });
  return release;
}
