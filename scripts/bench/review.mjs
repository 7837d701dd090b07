// The review screen on a very large fix, in a repository with very many branches.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { addProject } from "../../e2e/harness/project.mjs";
import { orchai } from "../demo/stage.mjs";
import { figure, repeat } from "./harness/figures.mjs";
import { click, enter, go, inWindow, waitAfter } from "./harness/page.mjs";

const LARGE_FIX = `mkdir app; for n in $(seq 499); do seq -f "export const value%g = $n;" 40 > app/file-$n.js; done
  seq -f '"package-%g": "1.0.0",' 50000 > package-lock.json`;

async function stage(desktop) {
  const git = await addProject(desktop, { developer: LARGE_FIX });
  const ticket = await orchai(desktop.env, ["solve", "--title", "A large fix"]);
  const head = git("rev-parse", "HEAD");
  const input = Array.from({ length: 5000 }, (_, n) => `create refs/heads/feature/topic-${n} ${head}\n`).join("");
  execFileSync("git", ["update-ref", "--stdin"], { cwd: join(desktop.folder, "billing"), env: desktop.env, input });
  return { ticket };
}

async function* measure({ page, ticket }) {
  const lock = "article[aria-label='package-lock.json']";
  const runs = await repeat(5, async () => {
    await page.run(go, "/");
    await page.run(() => window.location.reload());
    await page.find("heading", "Inbox");
    const files = `/projects/${ticket.project_id}/tickets/${ticket.id}?tab=files`;
    const firstFile = await waitAfter(page, go, [files], "article code", "value1 = 1;");
    await page.run(go, `${files}&file=package-lock.json`);
    await page.find("article", "package-lock.json");
    return { firstFile, lock: await waitAfter(page, click, [`${lock} [aria-expanded]`], `${lock} code`, "package-1") };
  });
  const times = (key) => runs.map((run) => run[key]);
  yield figure("Diff of 500 files with a 50,000-line lock file: first file", times("firstFile"), {
    unit: "ms",
    atMost: 1000,
  });
  yield figure("The same diff: opening the lock file", times("lock"), { unit: "ms", atMost: 500 });

  await page.keys("a");
  await page.within("dialog").sees("Applies cleanly");
  await page.run(click, "[role=dialog] [role=combobox]");
  const keystrokes = [];
  for (const [typed, shown] of [
    ["topic", "4,950 more"],
    ["topic-4", "1,061 more"],
    ["topic-999", "topic-999"],
    ["topic-43", "61 more"],
    ["topic-", "4,950 more"],
  ]) {
    keystrokes.push(await waitAfter(page, enter, ["[cmdk-input]", typed], "[cmdk-root]", shown));
  }
  yield figure("Picker with 5,000 branches: slowest keystroke", Math.max(...keystrokes), { unit: "ms", atMost: 100 });
}

export default () => inWindow(stage, measure);
