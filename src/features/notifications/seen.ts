import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { showError } from "@/ui/action";

/** Opening a ticket reads its notifications. Those that come while it stays open don't count: the user may be away. */
export function useReadOnOpen(ticketId: string) {
  const client = useQueryClient();
  useEffect(() => {
    const unread = client.getQueryData(queries.unread().queryKey) ?? [];
    for (const { id, ticket_id } of unread) {
      if (ticket_id === ticketId) commands.markNotificationRead(id).catch(showError);
    }
  }, [client, ticketId]);
}
