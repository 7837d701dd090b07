import { useQuery } from "@tanstack/react-query";
import { screen, waitFor } from "@testing-library/react";
import { useLocation } from "react-router";
import { expect, test } from "vitest";
import { events, type Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { paths } from "@/ui/paths";
import { NextFix } from "./NextFix";

function Screen() {
  useQuery(queries.unfinished());
  return (
    <>
      <NextFix ticket={{ ...ticket, outcome: "applied" }} />
      <output>{useLocation().pathname}</output>
    </>
  );
}

test("the next fix opens although a ticket changes while it is looked for", async () => {
  let answer = (_: Ticket[]) => {};
  const { user, sent } = await show(<Screen />, {
    count_unsettled_tickets: [],
    list_processed_tickets: () => new Promise((resolve) => (answer = resolve)),
  });
  await user.click(screen.getByRole("button", { name: "Next fix" }));
  await events.changed.emit({ topic: "ticket", ticket_id: ticket.id });
  // The count is read again once the change has reached every list of tickets.
  await waitFor(() => expect(sent("count_unsettled_tickets")).toHaveLength(2));
  answer([{ ...ticket, id: "next" }]);
  expect(await screen.findByText(paths.ticket(ticket.project_id, "next"))).toBeVisible();
});
