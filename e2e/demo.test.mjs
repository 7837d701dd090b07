import { printing } from "../scripts/demo/architect-case.mjs";
import { dueDate, rounding, voucher } from "../scripts/demo/cases.mjs";
import { stageDemo } from "../scripts/demo/stage.mjs";
import { slow, windowTest } from "./harness/index.mjs";

windowTest(
  "the demo shows a proven fix, a failing one, a question and the Architect",
  async ({ desktop, tuleap, open }) => {
    await stageDemo({ folder: desktop.folder, env: desktop.env, tuleap, pace: 0 });
    const page = await open();
    const evidence = page.within("region", "Evidence");
    const openTicket = async ({ ticket }) => {
      await page.within("navigation", "Main").click("link", /^Demo: Billing/);
      await page.within("main").click("link", new RegExp(ticket.title));
      await page.find("heading", new RegExp(ticket.title));
    };

    await openTicket(rounding);
    await evidence.sees(/Proven\s+Fixes 1 test\. 4 still pass\./);
    await evidence.click("button", /tax is rounded to the nearest cent/);
    await evidence.sees("1198");

    await openTicket(dueDate);
    await page.sees(dueDate.analyst.summary);
    await page.fill("Your answer", "30 days.");
    await page.click("button", "Send answer");
    await evidence.sees("Proven");

    await openTicket(voucher);
    await evidence.sees(/Checks fail.*Breaks 1 test\./s);
    await evidence.within("list", "Broken").sees("a credit note stays negative");
    await page.click("button", "Request changes");
    await page.fill("Overall comment", "Mind the credit notes.");
    await page.click("button", "Send review");
    await page.within("article", "src/discount.js").sees("credit note");
    await page.click("tab", "Overview");
    await evidence.sees("Proven");

    await openTicket(printing);
    await page.within("region", "Plan").sees("Finished");
    await page.click("tab", /^Files/);
    await page.find("article", "src/amount.js");
    await page.select("Changes to show", /Format days/);
    await page.within("article", "src/amount.js").gone();
    await page.within("article", "src/day.js").sees("formatDay");

    await page.click("link", "Backlog");
    await page.fill("Search the backlog", "CREDIT");
    await page.within("complementary", "Preview").sees("too high by the sum");
    await page.click("button", "Queue #1032");
    await page.sees("1 ticket was queued");
    await page.within("table", "Backlog").gone();
    await page.click("link", "Statistics");
    await page.within("region", "Tickets by outcome").sees("Error");
    await page.find("region", "Tickets per day");
  },
  slow,
);
