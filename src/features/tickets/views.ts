import type { TicketFilter } from "@/api/bindings";
import { queuedStatuses, runningStatuses } from "@/api/ticket";

/** The status filters of the ticket list. */
export const views = {
  all: {},
  review: { statuses: ["Done"], outcome: "fix_ready", order: "evidence" },
  input: { statuses: ["NeedsInput"] },
  running: { statuses: runningStatuses, order: "queue" },
  queued: { statuses: queuedStatuses, order: "queue" },
  done: { statuses: ["Done"], order: "last_processed" },
  error: { statuses: ["Error"], order: "last_processed" },
  cancelled: { statuses: ["Cancelled"], order: "last_processed" },
} satisfies Record<string, TicketFilter>;

export type View = keyof typeof views;

export const viewNames = Object.keys(views) as View[];
