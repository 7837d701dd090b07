// The sample repository as a project, with an agent of a few shell lines.
import { join } from "node:path";
import { shellAgent, verdict } from "../../scripts/demo/shell-agent.mjs";
import { orchai, sampleRepository } from "../../scripts/demo/stage.mjs";

const FIX = 'echo "one more round" >> "$ORCHAI_TICKET.txt"';

/** Returns a function that runs git in it. By default each round adds a line to a file named after the ticket. */
export async function addProject({ folder, env }, { analyst = "echo Found it.", developer = FIX } = {}) {
  const repository = join(folder, "billing");
  const git = sampleRepository(repository);
  const agent = shellAgent(folder, {
    analyst: `${analyst}; ${verdict({ verdict: "fix", summary: "It needs a fix." })}`,
    developer: `${developer}; ${verdict({ summary: "It is fixed.", tests: [] })}`,
  });
  await orchai(env, ["project", "add", repository, "--agent", agent, "--check", ""]);
  return git;
}

export async function watch({ env }, tuleap, ...options) {
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  await orchai(env, ["tracker", "add", tuleap.trackerUrl, "--backlog", ...options]);
}
