// The ticket list of a project with 50,000 tickets.
import { setTimeout as pause } from "node:timers/promises";
import { figure, repeat } from "./harness/figures.mjs";
import { stageHistory } from "./harness/history.mjs";
import { click, enter, go, inWindow, press, waitAfter } from "./harness/page.mjs";

/** The least time that someone spends on a view. */
const READING_MS = 500;
const SEARCH = "main input[aria-label^=Search]";

async function* measure({ page, projectId }) {
  const runs = await repeat(5, async (run) => {
    // A new page has no answer in its cache.
    await page.run(go, "/");
    await page.run(() => window.location.reload());
    await page.find("heading", "Inbox");
    await pause(READING_MS);
    const invoice = `invoice ${41_230 + run}`;
    return {
      open: await waitAfter(page, go, [`/projects/${projectId}/tickets`], "main td", "invoice 49999"),
      rare: await waitAfter(page, enter, [SEARCH, invoice], "main td", invoice),
      common: await waitAfter(page, enter, [SEARCH, '"on invoice"'], "main td", "invoice 49999"),
      clear: await waitAfter(page, enter, [SEARCH, ""], "main", "50,000 tickets"),
      sort: await waitAfter(page, click, ["main th:nth-of-type(3) button"], "main tr:nth-child(2)", "invoice 5"),
      status: await waitAfter(page, enter, ["main select", "review"], "main [role=status]", "50 tickets"),
    };
  });
  const row = (name, key) =>
    figure(
      `List of 50,000 tickets: ${name}`,
      runs.map((run) => run[key]),
      { unit: "ms", atMost: 200 },
    );
  yield row("opening it", "open");
  yield row("filtering by status", "status");
  yield row("sorting by priority", "sort");
  yield row("searching for one ticket", "rare");
  yield row("searching for words that they all have", "common");

  await page.run(go, "/");
  await page.find("table", "Inbox");
  await page.run(click, "main tr[aria-current=true] a");
  await page.within("navigation", "Tickets that need you").sees("1 of 50");
  const steps = await repeat(9, async (run) => {
    await pause(READING_MS);
    return waitAfter(page, press, ["n"], "main nav", `${run + 2} of 50`);
  });
  yield figure("The same history: showing the next ticket", steps, { unit: "ms", atMost: 100 });
}

export default () => inWindow(({ folder, env }) => stageHistory(folder, env, 50_000), measure);
