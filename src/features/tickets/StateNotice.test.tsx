import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Step, TicketWithDiff } from "@/api/bindings";
import { project, step, ticket, unreachable } from "@/testing/samples";
import { show } from "@/testing/window";
import { StateNotice } from "./StateNotice";
import { Steps } from "./Steps";

const queued: TicketWithDiff = { ...ticket, status: "Pending", outcome: null };
const deferred: Step = { ...step, status: "deferred", worker: "build", error: unreachable };

function notice(shown: TicketWithDiff, workers: string[], paused: string[]) {
  return show(<StateNotice ticket={shown} />, {
    get_ticket_tree: { waits_for: null },
    get_project: { ...project, settings: { ...project.settings, workers } },
    get_queue_status: { pauses: paused.map((name) => ({ reason: "worker", name, error: unreachable })) },
  });
}

test.each([
  ["its last step waits for one", { ...queued, steps: [deferred] }, []],
  ["all of its project's workers are paused", queued, ["build"]],
])("a ticket says why it waits for a worker when %s", async (_, shown, paused) => {
  await notice(shown, ["build"], paused);
  expect(await screen.findByRole("link", { name: "Open workers" })).toHaveAttribute(
    "href",
    "/settings?section=workers",
  );
  expect(screen.getByRole("status")).toHaveTextContent(`Waits for a worker${unreachable.message} ${unreachable.hint}`);
});

test.each([
  ["has another worker", ["build", "spare"]],
  ["has no worker", []],
])("a paused worker is not blamed when the project %s", async (_, workers) => {
  const { sent } = await notice(queued, workers, ["build"]);
  await expect.poll(() => sent("get_project")).toHaveLength(1);
  expect(await screen.findByRole("status")).not.toHaveTextContent("worker");
});

test("a ticket that lost its job leads to the workers", async () => {
  await notice({ ...ticket, status: "Error", error: { ...unreachable, code: "job_lost" } }, [], []);
  expect(screen.getByRole("link", { name: "Open workers" })).toBeVisible();
});

test("steps say where they ran, and only the last one still waits for its worker", async () => {
  await show(<Steps steps={[step, { ...deferred, id: "second" }, { ...deferred, id: "third" }]} />);
  const [here, earlier, last] = screen.getAllByRole("listitem");
  expect(here).not.toHaveTextContent("on build");
  expect(earlier).toHaveTextContent("Put offon build");
  expect(last).toHaveTextContent("Waits for its workeron build");
});
