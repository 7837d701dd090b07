import { screen, waitFor } from "@testing-library/react";
import { useLocation } from "react-router";
import { expect, test } from "vitest";
import { events } from "@/api/bindings";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { paths } from "@/ui/paths";
import { neighbour, Pager } from "./Pager";
import { snoozeTimes } from "./SnoozeDialog";

const list = (ids: string) => [...ids].map((id): [string, string] => [id, "project"]);

test.each([
  ["b", 1, "abcd", "abcd", "c"],
  ["b", 1, "abcd", "ad", "d"],
  ["c", -1, "abcd", "ad", "a"],
  ["d", 1, "abcd", "xabc", "x"],
  ["a", -1, "abcd", "abcd", "d"],
  ["a", 1, "a", "a", undefined],
] as const)("from %s by %i, in %s that became %s, comes %s", (id, step, opened, now, expected) => {
  expect(neighbour(id, step, list(opened), list(now))?.[0]).toBe(expected);
});

function Screen() {
  return (
    <>
      <Pager ticket={{ ...ticket, id: "b" }} />
      <output>{useLocation().pathname}</output>
    </>
  );
}

test("once the ticket has left the inbox, the next is the one that followed it", async () => {
  let inbox = "abc";
  const { user } = await show(<Screen />, { list_ticket_ids: () => list(inbox), get_ticket_result: ticket });
  await screen.findByText("2 of 3");
  inbox = "ac";
  await events.changed.emit({ topic: "ticket", ticket_id: "b" });
  await screen.findByText("2 in the inbox");
  await user.click(screen.getByRole("button", { name: "Next ticket" }));
  await waitFor(() => expect(screen.getByText(paths.ticket("project", "c"))).toBeVisible());
});

test.each([
  [1, 2],
  [2, 9],
  [7, 9],
])("next Monday, seen from %i March, is the %i", (day, monday) => {
  expect(new Map(snoozeTimes(new Date(2026, 2, day, 23))).get("monday")).toEqual(new Date(2026, 2, monday, 8));
});
