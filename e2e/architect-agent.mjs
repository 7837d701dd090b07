// A custom agent for every role of the Architect. Each developer writes a file named after its subtask.
import { writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const title = (await text(process.stdin)).match(/<ticket>\s*## \S+ (.*)/)[1];
const subtasks = [
  { title: "Store the currency", body: "Each order gets one." },
  { title: "Convert the totals", body: "At the day's rate.", depends_on: [0] },
  { title: "Print the symbol", body: "On the invoice.", depends_on: [0] },
];
const roles = {
  planner: () => ({ kind: "feature", summary: "Storage first, then its two uses.", subtasks }),
  analyst: () => ({ verdict: "fix", summary: "It can be done." }),
  developer: () => {
    if (title === "Something impossible") process.exit(1);
    writeFileSync(`${title}.txt`, "Done\n");
    return { summary: title };
  },
  reviewer: () => ({ verdict: "approve", summary: "It does its part." }),
  integrator: () => ({ summary: "The parts fit.", subtasks: [] }),
};
const verdict = roles[process.env.ORCHAI_ROLE]();
console.log(`${verdict.summary}\n\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\``);
