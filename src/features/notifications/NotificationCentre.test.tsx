import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { show } from "@/testing/window";
import { NotificationCentre } from "./NotificationCentre";

test("a notification is marked as read, or as unread again", async () => {
  const sample = { project_id: "p", ticket_id: null, type: "Error", message: "", created_at: "2026-04-01T10:00:00Z" };
  const list_notifications = [true, false].map((read) => ({ ...sample, id: `${read}`, title: `${read}`, read }));
  const answers = { list_notifications, mark_notification_read: null, mark_notification_unread: null };
  const { user, sent } = await show(<NotificationCentre />, answers);
  await user.click(screen.getByRole("button", { name: /Notifications/ }));
  await user.click(await screen.findByRole("button", { name: "Mark as unread" }));
  await user.click(screen.getByRole("button", { name: "Mark as read" }));
  expect([sent("mark_notification_unread"), sent("mark_notification_read")]).toEqual([
    [{ id: "true" }],
    [{ id: "false" }],
  ]);
});
