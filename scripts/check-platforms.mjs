// `npm run check:platforms`, or for one system `npm run check:platforms -- windows`.
import { checkPlatforms, installToolchain, targets } from "./platforms.mjs";
import { fail } from "./run.mjs";

const known = Object.keys(targets);
const asked = process.argv.slice(2).map((name) => name.trim().toLowerCase());
const unknown = asked.find((name) => !known.includes(name));
if (unknown !== undefined) fail(`"${unknown}" can't be checked. Name ${known.join(" or ")}, or nothing for both.`);

const reason = installToolchain();
if (reason) fail(`Could not check the other systems: ${reason}. See docs/platforms.md.`);
const systems = asked.length > 0 ? asked : known;
await checkPlatforms(systems);
console.log(`No error and no warning for ${systems.join(" and ")}.`);
