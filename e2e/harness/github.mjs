// The fake GitHub, as a child process that ends with the test.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { endInput } from "../../scripts/run.mjs";
import { built } from "../../scripts/setup.mjs";

/** Hosts a copy of the repository, and makes that its `origin`. `ask` takes a request of fake-github.rs. */
export async function startGithub(t, repository) {
  const child = spawn(built("fake-github"), [repository], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => endInput(child));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const answer = async () => JSON.parse((await lines.next()).value);
  const ask = (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return answer();
  };
  return { ...(await answer()), ask };
}
