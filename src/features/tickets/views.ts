import type { TicketFilter } from "@/api/bindings";
import { queuedStatuses, runningStatuses } from "@/api/ticket";

/** The status filters of the ticket list. */
export const views = {
  all: {},
  review: { statuses: ["Done"], outcome: "fix_ready", order: "priority" },
  input: { statuses: ["NeedsInput"] },
  running: { statuses: runningStatuses, order: "queue" },
  queued: { statuses: queuedStatuses, order: "queue" },
  done: { statuses: ["Done"], order: "last_processed" },
  error: { statuses: ["Error"], order: "last_processed" },
  cancelled: { statuses: ["Cancelled"], order: "last_processed" },
} satisfies Record<string, TicketFilter>;

const needsUser = { inbox: "now", order: "priority" } as const;

/** The tabs of the inbox. */
export const inboxViews = {
  all: needsUser,
  fix: { ...needsUser, inbox_reason: "fix" },
  question: { ...needsUser, inbox_reason: "question" },
  error: { ...needsUser, inbox_reason: "error" },
  no_change: { ...needsUser, inbox_reason: "no_change" },
  snoozed: { ...needsUser, inbox: "snoozed" },
  working: { statuses: [...runningStatuses, ...queuedStatuses], order: "queue" },
  pull_request: { ...views.done, outcome: "pull_request" },
} satisfies Record<string, TicketFilter>;

export const namesOf = <Name extends string>(presets: Record<Name, TicketFilter>) => Object.keys(presets) as Name[];
