import { useQuery } from "@tanstack/react-query";
import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { events } from "./bindings";
import { queries } from "./queries";

function Title() {
  return <p>{useQuery(queries.ticket(ticket.id)).data?.title}</p>;
}

test("a change made while the first read is under way is read too", async () => {
  const answers = [new Promise(() => {}), { ...ticket, title: "Renamed" }];
  const { sent } = await show(<Title />, { get_ticket_result: () => answers.shift() });
  await waitFor(() => expect(sent("get_ticket_result")).toHaveLength(1));
  await events.changed.emit({ topic: "ticket", ticket_id: ticket.id });
  expect(await screen.findByText("Renamed")).toBeVisible();
});
