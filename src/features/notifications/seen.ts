import { useEffect } from "react";
import { commands } from "@/api/bindings";
import { showError } from "@/ui/action";

/** Opening a ticket reads its notifications. Those that come while it stays open don't count: the user may be away. */
export function useReadOnOpen(ticketId: string) {
  useEffect(() => {
    markRead(ticketId).catch(showError);
  }, [ticketId]);
}

/** It asks the engine, since a window that a notification has just opened has read none yet. */
async function markRead(ticketId: string) {
  for (const { id, ticket_id } of await commands.listNotifications(null, true)) {
    if (ticket_id === ticketId) await commands.markNotificationRead(id);
  }
}
