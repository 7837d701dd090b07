// The time of four candidates against one, with agents that only wait. Each candidate has a proving test of its own, so
// the whole grid is run.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellAgent, verdict } from "../demo/shell-agent.mjs";
import { orchai, throwawayFolder } from "../demo/stage.mjs";
import { git } from "./evidence/shell.mjs";
import { initRepository } from "./evidence/workshop.mjs";
import { ratio, time } from "./harness/figures.mjs";
import { environment } from "./harness/stage.mjs";

async function project(seconds) {
  const folder = throwawayFolder("bench");
  const [repository, env] = [join(folder, "shop"), environment(folder, "data")];
  initRepository(repository);
  mkdirSync(join(repository, "tests"));
  writeFileSync(join(repository, "app.txt"), "bug\n");
  writeFileSync(join(repository, "tests", "old.sh"), "test -f app.txt\n");
  git(repository, "add", "--all");
  git(repository, "commit", "--quiet", "--message", "Start");
  const agent = shellAgent(folder, {
    analyst: `sleep ${seconds}; ${verdict({ verdict: "fix", summary: "It is a bug." })}`,
    developer: `sleep ${seconds}; echo fixed > app.txt; echo 'grep fixed app.txt' > tests/new-$ORCHAI_ATTEMPT.sh`,
  });
  const check = 'for test in tests/*.sh; do sh "$test" || exit 1; done';
  await orchai(env, ["project", "add", repository, "--agent", agent, "--check", check]);
  return env;
}

export default async function* () {
  for (const seconds of [2, 10]) {
    const [env, times] = [await project(seconds), { 1: [], 4: [] }];
    for (const count of [1, 4, 1, 4, 1, 4]) {
      const solve = async () => {
        const ticket = await orchai(env, ["solve", "--title", "A bug", "--candidates", String(count)]);
        assert.deepEqual([ticket.evidence, ticket.attempts.length], ["proven", count]);
      };
      times[count].push((await time(solve)) / 1000);
    }
    const against = { baseline: times[1], against: "one", unit: "s", atMost: 1.3 };
    yield ratio(`Four candidates, when each agent run waits ${seconds} s`, times[4], against);
  }
}
