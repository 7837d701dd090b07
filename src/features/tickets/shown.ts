import { useEffect } from "react";
import { commands, type TicketWithDiff } from "@/api/bindings";
import { showError } from "@/ui/action";

/**
 * Opening a ticket marks it and its notifications as read. What happens while it stays open doesn't count: the user may
 * be away.
 */
export function useReadOnOpen(ticketId: string) {
  useEffect(() => {
    commands.markTicketRead(ticketId, true).catch(showError);
  }, [ticketId]);
}

/** Tells the engine when what an untrusted reporter wrote is on the screen, so that agents get exactly that text. */
export function useShownToUser({ id, question, route }: TicketWithDiff, isInView: boolean) {
  const unseen = route.pull?.held_comments.filter(({ seen }) => !seen).length ?? 0;
  useEffect(() => {
    if (isInView && (question === "untrusted_reporter" || unseen > 0)) commands.showToUser(id).catch(showError);
  }, [id, question, unseen, isInView]);
}
