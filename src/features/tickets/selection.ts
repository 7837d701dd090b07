import { useQueryClient } from "@tanstack/react-query";
import type { Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { showError } from "@/ui/action";
import { useRemembered } from "@/ui/remembered";
import type { Listing } from "./listing";

/** "Select all" takes at most this many tickets, from the top of the list. */
const MOST_SELECTED = 500;

/**
 * The tickets that are selected in a list, in the order in which they were picked. `isWhole` says that `loaded` is the
 * whole list, so a ticket that is not in it has left.
 */
export function useSelection({ address, projectId, filter }: Listing, loaded: Ticket[], isWhole: boolean) {
  const client = useQueryClient();
  const [picked = [], set] = useRemembered<Ticket[]>(`selection:${address}`);
  const tickets = picked.flatMap((ticket) => loaded.find(({ id }) => id === ticket.id) ?? (isWhole ? [] : ticket));
  const has = (ticket: Ticket) => tickets.some(({ id }) => id === ticket.id);
  return {
    tickets,
    set,
    has,
    toggle: (ticket: Ticket) => set(has(ticket) ? tickets.filter(({ id }) => id !== ticket.id) : [...tickets, ticket]),
    selectAll: () => {
      client.fetchQuery(queries.tickets(projectId, { ...filter, limit: MOST_SELECTED })).then(set, showError);
    },
  };
}
