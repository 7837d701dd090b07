// The ticket list of a project with 50,000 tickets.
import { figure, repeat } from "./harness/figures.mjs";
import { stageHistory } from "./harness/history.mjs";
import { enter, go, inWindow, waitAfter } from "./harness/page.mjs";

const SEARCH = "main input[aria-label^=Search]";

async function* measure({ page, projectId }) {
  const runs = await repeat(5, async (run) => {
    // A new page has no answer in its cache.
    await page.run(go, "/");
    await page.run(() => window.location.reload());
    await page.find("heading", "Inbox");
    const invoice = `invoice ${41_230 + run}`;
    return {
      open: await waitAfter(page, go, [`/projects/${projectId}/tickets`], "main", "of 50,000"),
      common: await waitAfter(page, enter, [SEARCH, '"on invoice"'], "main", "of 49,999"),
      rare: await waitAfter(page, enter, [SEARCH, invoice], "main td", invoice),
      clear: await waitAfter(page, enter, [SEARCH, ""], "main", "of 50,000"),
      status: await waitAfter(page, enter, ["main select", "review"], "main", "50 tickets"),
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
  yield row("searching for one ticket", "rare");
  yield row("searching for words that they all have", "common");
}

export default () => inWindow(({ folder, env }) => stageHistory(folder, env, 50_000), measure);
