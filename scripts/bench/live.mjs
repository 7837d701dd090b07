// The window while four agents print 2,000 lines a second each, and then the log that one of them has left.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { quote } from "shlex";
import { addProject } from "../../e2e/harness/project.mjs";
import { waitFor } from "../../e2e/harness/wait.mjs";
import { orchai } from "../demo/stage.mjs";
import { figure, repeat } from "./harness/figures.mjs";
import { click, go, inWindow, waitAfter } from "./harness/page.mjs";

const PRINTER = `const start = Date.now();
let line = 0;
setInterval(() => {
  let text = "";
  while (line < (Date.now() - start) * 2) text += \`Compiling module \${line++} of a long build\\n\`;
  process.stdout.write(text);
}, 10);`;

async function stage(desktop) {
  const printer = join(desktop.folder, "printer.js");
  writeFileSync(printer, PRINTER);
  await addProject(desktop, { analyst: `node ${quote(printer)}` });
  await orchai(desktop.env, ["settings", "--max-tickets", "4"]);
}

/** Runs in the page. Four times a second a click is due: how long until its menu is drawn, open or closed? */
async function answers() {
  const samples = [];
  const after = (ms) => new Promise((done) => setTimeout(done, ms));
  for (let count = 0; count < 40; count++) {
    const due = performance.now() + 250;
    await after(250);
    document.querySelector("header button[aria-haspopup]").click();
    await new Promise(requestAnimationFrame);
    await after(0);
    samples.push(performance.now() - due);
  }
  return samples;
}

async function* measure({ page, desktop: { env } }) {
  const quiet = await page.run(answers);
  const tickets = await repeat(4, (n) => orchai(env, ["ticket", "add", "--title", `Noise ${n}`]));
  await waitFor("four agents", async () => (await orchai(env, ["queue"])).running.length === 4);
  const path = ({ project_id, id }) => `/projects/${project_id}/tickets/${id}`;
  await waitAfter(page, go, [path(tickets[0])], "[role=log]", "Compiling module");
  // Long enough to fill what the log and the window keep.
  await pause(8000);
  const samples = (await page.run(answers)).sort((a, b) => a - b);
  const flood = "Four agents at 2,000 lines a second, one watched";
  yield figure("The answer to a click while nothing runs", quiet, { unit: "ms" });
  yield figure(`${flood}: answer to a click`, samples, { unit: "ms", atMost: 100 });
  yield figure(`${flood}: 95th percentile`, samples[Math.floor(samples.length * 0.95)], { unit: "ms", atMost: 100 });

  for (const { id } of tickets) await orchai(env, ["ticket", "cancel", id]);
  const opened = [];
  for (const ticket of tickets.slice(1)) {
    await page.run(go, path(ticket));
    await page.find("heading", ticket.title);
    await page.keys("t");
    const label = await (await page.find("button", /^Raw log/)).getAttribute("aria-label");
    opened.push(await waitAfter(page, click, [`[aria-label="${label}"]`], "[role=dialog] pre", "Compiling module"));
  }
  yield figure("The largest log that is kept: opening it whole", opened, { unit: "ms", atMost: 500 });
}

export default () => inWindow(stage, measure);
