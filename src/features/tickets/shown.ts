import { useEffect } from "react";
import { commands, type TicketWithDiff } from "@/api/bindings";
import { showError } from "@/ui/action";

/** Tells the engine when what an untrusted reporter wrote is on the screen, so that agents get exactly that text. */
export function useShownToUser({ id, question, route }: TicketWithDiff) {
  const unseen = route.pull?.held_comments.filter(({ seen }) => !seen).length ?? 0;
  useEffect(() => {
    if (question === "untrusted_reporter" || unseen > 0) commands.showToUser(id).catch(showError);
  }, [id, question, unseen]);
}
