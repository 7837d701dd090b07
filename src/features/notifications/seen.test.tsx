import { waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { show } from "@/testing/window";
import { useReadOnOpen } from "./seen";

function Opened() {
  useReadOnOpen("ticket");
  return null;
}

test("a ticket that the window starts on has its notifications read, and no other's", async () => {
  const list_notifications = [
    { id: "another's", ticket_id: "other" },
    { id: "its own", ticket_id: "ticket" },
  ];
  const { sent } = await show(<Opened />, { list_notifications, mark_notification_read: null });
  await waitFor(() => expect(sent("mark_notification_read")).toEqual([{ id: "its own" }]));
});
