// Runs the benchmarks of scripts/bench, and prints their figures as the table of docs/performance.md.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { cpus, loadavg, totalmem, type } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { table } from "./bench/harness/figures.mjs";
import { fail, outputOf, root } from "./run.mjs";
import { buildApp, programsOf, setUpBenchmarks } from "./setup.mjs";

const folder = join(root, "scripts", "bench");
const known = readdirSync(folder)
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => file.slice(0, -".mjs".length));
const USAGE = `Usage: npm run bench -- [--debug] [--programs FOLDER] [NAME…]

  --debug            Build and measure the debug build instead of the release build
  --programs FOLDER  Build nothing, and measure the programs in this folder
  NAME               ${known.join(", ")} (all by default)`;

function readArguments() {
  try {
    const options = { debug: { type: "boolean" }, programs: { type: "string" }, help: { type: "boolean" } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !known.includes(name));
    if (unknown) throw new Error(`There is no benchmark named ${unknown}.`);
    return { ...values, names: positionals.length > 0 ? positionals : known };
  } catch (error) {
    return fail(`${error.message}\n\n${USAGE}`);
  }
}

function build(release) {
  setUpBenchmarks();
  buildApp({ release, examples: true });
  return programsOf(release ? "release" : "debug");
}

/** Each runs in a process of its own, whose exit removes its folders. */
async function measure(name, programs) {
  const env = { ...process.env, ORCHAI_PROGRAMS: programs };
  const child = fork(join(folder, "harness", "run-one.mjs"), [name], { env, stdio: ["ignore", 2, 2, "ipc"] });
  const rows = [];
  child.on("message", (row) => rows.push(row));
  const [code] = await once(child, "close");
  if (code !== 0) {
    process.exitCode = 1;
    rows.push({ measure: `\`${name}\``, result: "failed to run", met: false });
  }
  return rows;
}

const { debug, programs: given, help, names } = readArguments();
if (help) {
  console.log(USAGE);
  process.exit(0);
}
if (process.platform !== "linux") fail("The benchmarks read /proc and drive WebKitGTK, so they run on Linux only.");
const load = loadavg()[0];
const programs = given ? resolve(process.env.INIT_CWD ?? ".", given) : build(!debug);
const rows = [];
for (const name of names) {
  const start = Date.now();
  rows.push(...(await measure(name, programs)));
  console.error(`${name}: ${Math.round((Date.now() - start) / 1000)} s`);
}

const machine = `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}`;
const which = given ? `Programs of ${given}` : `${debug ? "Debug" : "Release"} build`;
console.log(`\n${table(rows)}\n`);
console.log(
  `${which}; ${machine}, ${outputOf("git", ["version"]).trim()}; load average ${load.toFixed(1)} at the start.`,
);
