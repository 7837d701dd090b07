// The steps of the release workflow.
//
//   node scripts/release.mjs check [TAG]   the files agree on the version, and the tag names it
//   node scripts/release.mjs collect       after `npm run package`, puts this system's files in target/release/files
import { join } from "node:path";
import { collect, versionOf } from "./release-files.mjs";
import { fail, outputOf, root } from "./run.mjs";
import { programsOf } from "./setup.mjs";

const [step, tag] = process.argv.slice(2);
if (!["check", "collect"].includes(step)) fail("Usage: node scripts/release.mjs check [TAG] | collect");

try {
  const version = versionOf(root, tag);
  console.log(`Version ${version}`);
  if (step === "collect") {
    const built = programsOf("release");
    if (outputOf(join(built, "orchai"), ["--version"])?.trim() !== `orchai ${version}`) {
      fail(`${built} has no orchai ${version} that starts. Run \`npm run package\` first.`);
    }
    console.log(collect(built, join(built, "files"), version).join("\n"));
  }
} catch (error) {
  fail(error.message);
}
