// Reads the part of a list that is in view, and the length of the whole.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Ticket, TicketFilter } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ROW_HEIGHT } from "@/ui/VirtualTable";

/** A list is read again each time that it has scrolled by this many rows. */
const STEP = 20;
const NO_ROWS = { tickets: [] as Ticket[], offset: 0, hasEnd: false };

/** The query for the rows in view, with a margin on both sides. */
export function rowsAround(projectId: string | null, filter: TicketFilter, firstInView: number) {
  const offset = Math.max(Math.floor(firstInView / STEP) - 1, 0) * STEP;
  return queries.ticketRange(projectId, filter, offset, Math.ceil(window.screen.height / ROW_HEIGHT) + 3 * STEP);
}

/** The rows are shown first, because counting a long list can take as long as reading them. */
export function useTicketRows(projectId: string | null, filter: TicketFilter, firstInView: number) {
  const query = useQuery({ ...rowsAround(projectId, filter, firstInView), placeholderData: keepPreviousData });
  const { tickets, offset, hasEnd } = query.data ?? NO_ROWS;
  const needsCount = !hasEnd && query.isSuccess && !query.isFetching;
  const counted = useQuery({
    ...queries.ticketCount(projectId, { ...filter, order: "newest", reversed: false }),
    enabled: needsCount,
  });
  const total = hasEnd ? offset + tickets.length : counted.data;
  return {
    query,
    tickets,
    offset,
    total,
    count: total ?? offset + tickets.length,
    isOutdated: query.isFetching || total === undefined,
  };
}
