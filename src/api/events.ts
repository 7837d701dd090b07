// Events say what to read again. This turns them into stale queries.
import { QueryClient, type QueryKey } from "@tanstack/react-query";
import type { EventCallback, UnlistenFn } from "@tauri-apps/api/event";
import { useEffect, useEffectEvent, useState } from "react";
import { type Changed, events } from "./bindings";

/** Events come in bursts, and each burst is worth one refresh. */
const BURST_MS = 40;

export function createQueryClient() {
  return new QueryClient({
    defaultOptions: {
      // The engine is in this process, so retrying a failure doesn't help, and being offline changes nothing.
      queries: {
        staleTime: Number.POSITIVE_INFINITY,
        retry: false,
        networkMode: "always",
        refetchOnWindowFocus: false,
      },
      mutations: { networkMode: "always" },
    },
  });
}

function staleKeys(change: Changed): QueryKey[] {
  switch (change.topic) {
    case "projects":
      // A ticket's actions depend on its project's forge.
      return [["projects"], ["trackers"], ["tickets"], ["ticket"], ["queue"], ["notifications"], ["workers"]];
    case "credentials":
      return [["credentials"], ["trackers"]];
    case "trackers":
      return [["trackers"]];
    case "ticket":
      return [["ticket", change.ticket_id], ["tickets"], ["queue"], ["trackers"]];
    case "queue":
      // A worker's problem is one of the queue's pauses.
      return [["queue"], ["tickets"], ["workers"]];
    case "workers":
      return [["workers"]];
    case "notifications":
      return [["notifications"]];
    case "settings":
      return [["settings"], ["queue"]];
  }
}

/** Resolves once it listens, so that nothing read afterwards can miss a change. */
export async function refreshOnEvents(client: QueryClient) {
  const stale = new Map<string, QueryKey>();
  const refresh = () => {
    for (const queryKey of stale.values()) {
      // A first read that is in progress may predate the change, and invalidating alone would wait for it.
      client.cancelQueries({ queryKey }).then(() => client.invalidateQueries({ queryKey }));
    }
    stale.clear();
  };
  const changed = (change: Changed) => {
    if (stale.size === 0) setTimeout(refresh, BURST_MS);
    for (const key of staleKeys(change)) stale.set(JSON.stringify(key), key);
  };
  const ticketChanged: EventCallback<{ ticket_id: string }> = ({ payload }) =>
    changed({ topic: "ticket", ticket_id: payload.ticket_id });
  await Promise.all([
    events.changed.listen(({ payload }) => changed(payload)),
    events.newTicketsDetected.listen(() => changed({ topic: "queue" })),
    events.newNotification.listen(() => changed({ topic: "notifications" })),
    events.ticketProcessingStarted.listen(ticketChanged),
    events.ticketProcessingDone.listen(ticketChanged),
    events.ticketProcessingError.listen(ticketChanged),
  ]);
}

/** Handles an event while the component is mounted. True from when it listens. */
export function useEvent<T>(
  event: { listen: (callback: EventCallback<T>) => Promise<UnlistenFn> },
  handler: (payload: T) => void,
): boolean {
  const [listening, setListening] = useState(false);
  const handle = useEffectEvent(handler);
  useEffect(() => {
    const subscription = event.listen(({ payload }) => handle(payload));
    subscription.then(() => setListening(true));
    return () => void subscription.then((stop) => stop());
  }, [event]);
  return listening;
}
