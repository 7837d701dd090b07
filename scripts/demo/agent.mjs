// The demo's agent: it speaks the protocol of custom agents, and plays the answers of cases.mjs.
import { cpSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { parts, printing } from "./architect-case.mjs";
import { cases } from "./cases.mjs";

const { ORCHAI_ROLE: role, ORCHAI_TICKET: id } = process.env;
const prompt = await text(process.stdin);
const known = [...cases, printing, ...parts].find(({ ticket }) => prompt.includes(`#${id}: ${ticket.title}\n`));
const answer = (/the user/i.test(prompt.split("</ticket>").at(-1)) && known?.guided?.[role]) || known?.[role];
if (!answer) {
  console.error("The demo's agent is a script: it only knows the sample tickets.");
  process.exit(1);
}

const { change, report, ...verdict } = answer;
if (change) cpSync(new URL(`changes/${change}`, import.meta.url), ".", { recursive: true });
for (const paragraph of report.split("\n\n")) {
  console.log(`${paragraph}\n`);
  await pause(Number(process.argv[2]));
}
console.log(`\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\``);
