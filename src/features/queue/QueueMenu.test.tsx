import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { project, ticket, unreachable } from "@/testing/samples";
import { show } from "@/testing/window";
import { PauseBanner, QueueMenu } from "./QueueMenu";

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

test("a worker's pause gives its reason and leads to the workers, with nothing to resume", async () => {
  await show(<PauseBanner />, {
    get_queue_status: { pauses: [{ reason: "worker", name: "build", error: unreachable }] },
  });
  expect(await screen.findByRole("status")).toHaveTextContent(`${unreachable.message} Tickets`);
  expect(screen.getByRole("link", { name: "Open workers" })).toBeVisible();
  expect(screen.queryByRole("button")).toBeNull();
});

test.each([
  [["scripted"], true],
  [["scripted", "acp:qwen"], false],
  [["claude"], false],
])("with %j at a usage limit, the banner says that the fallback agent takes over: %s", async (limited, takesOver) => {
  const fallback_agent = { ...project.settings.agent, command: "acp:qwen" };
  const { container } = await show(<PauseBanner />, {
    get_queue_status: { pauses: limited.map((agent) => ({ reason: "usage_limit", agent, until: ticket.detected_at })) },
    list_projects: [
      { ...project, settings: { ...project.settings, fallback_agent } },
      { ...project, name: "Blog" },
    ],
  });
  await screen.findAllByRole("status");
  await expect.poll(() => container.textContent.includes("acp:qwen takes over in Shop.")).toBe(takesOver);
});
