// What the benchmarks run Orchai on.
import { spawn } from "node:child_process";
import { devNull } from "node:os";
import { join } from "node:path";
import { shellAgent, verdict } from "../../demo/shell-agent.mjs";
import { orchai, sampleRepository } from "../../demo/stage.mjs";
import { built } from "../../setup.mjs";

/** The environment of an Orchai that has the data folder `name`, and none of the user's configuration. */
export function environment(folder, name) {
  return {
    PATH: process.env.PATH,
    HOME: folder,
    ORCHAI_HOME: join(folder, name),
    ORCHAI_BACKOFF_MS: "10",
    ORCHAI_KEY_STORE: "file",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: devNull,
  };
}

/** An agent that takes no time. Its analyst first runs `line`, and its developer adds a file. */
export function instantAgent(folder, line = ":") {
  return shellAgent(folder, {
    analyst: `${line}; ${verdict({ verdict: "fix", summary: "The tax is rounded down." })}`,
    developer: `echo fixed > "$ORCHAI_TICKET.txt"; ${verdict({ summary: "Round the tax.", tests: [] })}`,
  });
}

/** Starts an `orchai` command that is not waited for. It ends with this process at the latest. */
export function startOrchai(env, args) {
  const child = spawn(built("orchai"), args, { env, stdio: "ignore" });
  process.prependOnceListener("exit", () => child.kill("SIGKILL"));
  return child;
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

/** Adds `count` projects that each watch the fake Tuleap's tracker. */
export async function watchTrackers(folder, env, tuleap, count) {
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  for (let number = 1; number <= count; number++) {
    const name = `shop-${number}`;
    sampleRepository(join(folder, name));
    await orchai(env, ["project", "add", join(folder, name), "--agent", "true", "--check", ""]);
    await orchai(env, ["--project", name, "tracker", "add", tuleap.trackerUrl]);
  }
}
