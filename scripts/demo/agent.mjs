// The demo's agent: it speaks the protocol of custom agents, and plays the answers of cases.mjs.
// Its arguments are the milliseconds that it takes for a report and, optionally, `careful`.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { parts, printing } from "./architect-case.mjs";
import { cases } from "./cases.mjs";
import { writeFiles } from "./files.mjs";
import { morningCases } from "./morning-cases.mjs";
import { replays, shippingCases } from "./shipping-cases.mjs";

const SCRIPTED = "The demo's agent is a script, so it can't read what you wrote.";
const NO_CHALLENGE = { summary: "The demo's challenger has no test for this ticket.", tests: [], report: "No test." };

const { ORCHAI_ROLE: role, ORCHAI_TICKET: id, ORCHAI_ATTEMPT: attempt } = process.env;
const prompt = await text(process.stdin);
const known = [...cases, ...morningCases, printing, ...parts, ...shippingCases, ...replays].find(({ ticket }) =>
  prompt.includes(`#${id}: ${ticket.title}\n`),
);
const [pace, manner] = process.argv.slice(2);
const usual = known?.[manner]?.[role] ?? known?.[role] ?? (role === "challenger" ? NO_CHALLENGE : undefined);
const answers = [(/the user/i.test(prompt.split("</ticket>").at(-1)) && known?.guided?.[role]) || usual].flat();
const answer = answers[(attempt - 1) % answers.length];
if (role === "explainer") {
  console.log(`${SCRIPTED} A real agent would read the code, and answer here.`);
  process.exit(0);
}
if (!answer || answer.crash) {
  console.error(answer?.crash ?? "The demo's agent is a script: it only knows the sample tickets.");
  process.exit(1);
}

const { change, files = {}, rewrite, report, ...verdict } = answer;
writeFiles(".", files);
if (change) cpSync(new URL(`changes/${change}`, import.meta.url), ".", { recursive: true });
for (const name of rewrite ? readdirSync(rewrite.folder) : []) {
  const file = join(rewrite.folder, name);
  writeFileSync(file, rewrite.edit(readFileSync(file, "utf8"), parse(name).name));
}
if (role === "developer") {
  verdict.replies = [...prompt.matchAll(/^- Comment (\d+), on /gm)].map(([, number]) => ({
    comment: Number(number),
    body: SCRIPTED,
  }));
}
const paragraphs = report.split("\n\n");
for (const paragraph of paragraphs) {
  console.log(`${paragraph}\n`);
  await pause(Number(pace) / paragraphs.length);
}
console.log(`\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\``);
