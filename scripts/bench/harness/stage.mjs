// What the benchmarks run Orchai on.
import { writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { quote } from "shlex";

/** The environment of an Orchai that has the data folder `name`, and none of the user's configuration. */
export function environment(folder, name) {
  return {
    PATH: process.env.PATH,
    HOME: folder,
    ORCHAI_HOME: join(folder, name),
    ORCHAI_KEY_STORE: "file",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
  };
}

/** The shell command that prints an agent's verdict. */
export const verdict = (value) => `printf '%s\\n' '\`\`\`json' ${quote(JSON.stringify(value))} '\`\`\`'`;

/** Writes an agent that runs a line of shell for each role, and returns its command. */
export function shellAgent(folder, roles) {
  const file = join(folder, "agent.sh");
  const cases = Object.entries(roles).map(([role, line]) => `${role}) ${line};;`);
  writeFileSync(file, `cat > /dev/null\ncase $ORCHAI_ROLE in\n${cases.join("\n")}\nesac\n`);
  return `sh ${quote(file)}`;
}

/** Tickets for the fake Tuleap, of about 2 KB each. Every other one matches the example filter's status. */
export function trackerTickets(count) {
  const paragraph = "The total of the invoice is **one cent** short when the tax has to be rounded. ".repeat(6);
  return Array.from({ length: count }, (_, age) => ({
    title: `Ticket ${age}`,
    description: `<p>${paragraph}</p>`.repeat(4),
    format: age % 4 === 0 ? "html" : "commonmark",
    status: age % 2 === 0 ? "Nouveau" : "Résolu",
    owner: "developer",
    severity: "Majeure",
    modified: new Date(Date.now() - (age + 1) * 3600_000),
  }));
}
