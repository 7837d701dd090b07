// What the sidebar, the inbox and a ticket's page need to know about the inbox.
import { type QueryClient, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { InboxCount, TicketFilter } from "@/api/bindings";
import { queries } from "@/api/queries";
import { paths } from "@/ui/paths";
import { recall } from "@/ui/remembered";
import { filterOf } from "./listing";
import { rowsAround } from "./rows";
import { inboxViews } from "./views";

/** The list that next and previous go through: the inbox, with the filter and the order that it had last. */
export type InboxList = { address: string; projectId: string | null; filter: TicketFilter };

export const INBOX_LIST = "inbox-list";

export const inboxList = () =>
  recall<InboxList>(INBOX_LIST) ?? { address: paths.inbox, projectId: null, filter: inboxViews.all };

/** Starts the inbox's reads together. Left to the views, each would wait for the one around it. */
export function prefetchInbox(client: QueryClient) {
  return Promise.all([
    client.prefetchQuery(queries.projects()),
    client.prefetchQuery(queries.inboxCounts()),

    client.prefetchQuery(rowsAround(null, filterOf(inboxViews.all), 0)),
  ]);
}

export const total = (counts: InboxCount[]) => counts.reduce((sum, { count }) => sum + count, 0);

/** How many tickets need the user now. A null project is every project. Undefined until that is known. */
export function useInboxCount(projectId: string | null) {
  const counts = useQuery(queries.inboxCounts()).data;
  return (
    counts &&
    total(counts.filter(({ project_id, snoozed_until }) => !snoozed_until && (projectId ?? project_id) === project_id))
  );
}

/** The end of a snooze is no event of the engine's. A long timer would stand still while the machine sleeps. */
const SNOOZE_CHECK_MS = 15_000;

/** Reads the lists again when a snooze ends. */
export function useSnoozeEnds() {
  const client = useQueryClient();
  const ends = useQuery(queries.inboxCounts()).data?.flatMap(({ snoozed_until }) => snoozed_until ?? []);
  const first = ends?.toSorted()[0];
  useEffect(() => {
    if (!first) return;
    const check = () => Date.now() >= Date.parse(first) && client.invalidateQueries({ queryKey: ["tickets"] });
    const timer = setInterval(check, SNOOZE_CHECK_MS);
    return () => clearInterval(timer);
  }, [client, first]);
}
