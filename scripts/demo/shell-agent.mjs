// An agent made of a line of shell for each role.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "shlex";

/** The shell command that prints an agent's verdict. */
export const verdict = (value) => `printf '%s\\n' '\`\`\`json' ${quote(JSON.stringify(value))} '\`\`\`'`;

/** Writes an agent that runs a line of shell for each role, and returns its command. The prompt is in `$prompt`. */
export function shellAgent(folder, roles) {
  const file = join(folder, "agent.sh");
  const cases = Object.entries(roles).map(([role, line]) => `${role}) ${line};;`);
  writeFileSync(file, `prompt=$(cat)\ncase $ORCHAI_ROLE in\n${cases.join("\n")}\nesac\n`);
  return `sh ${quote(file)}`;
}
