import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { QueueMenu } from "./QueueMenu";

test("a queue that only waits for people says so, rather than that it is starting", async () => {
  const get_queue_status = {
    running: [],
    pending: [{ ...ticket, status: "Waiting", outcome: null }],
    pending_count: 1,
    waits: [{ ticket_id: ticket.id, waits_for: "approvals" }],
    pauses: [],
    spend_today: { cost_usd: null, unknown_runs: 0 },
    engine_running: true,
  };
  const { user } = await show(<QueueMenu />, { get_queue_status });
  await user.click(await screen.findByRole("button", { name: /Waiting/ }));
  expect(screen.getByRole("listitem").textContent).toContain("Waits for approvals");
});

test("work that no list shows keeps the queue from looking idle", async () => {
  const get_queue_status = {
    running: [],
    pending: [],
    pending_count: 0,
    unlisted_running: 1,
    unlisted_pending: 3,
    waits: [],
    pauses: [],
    spend_today: { cost_usd: null, unknown_runs: 0 },
    engine_running: true,
  };
  const { user } = await show(<QueueMenu />, { get_queue_status });
  await user.click(await screen.findByRole("button", { name: /1 running.*3 queued/ }));
  expect(screen.getByRole("dialog")).toHaveTextContent("Work with no row here: 4.");
  expect(screen.getByRole("dialog")).not.toHaveTextContent("empty");
});
