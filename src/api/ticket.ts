// Readings of a ticket that several views share.
import type { QueueStatus, Spend, Ticket, TicketStatus } from "./bindings";

export const queuedStatuses: TicketStatus[] = ["Pending", "Waiting"];
export const runningStatuses: TicketStatus[] = ["Analyzing", "Planning", "Developing", "Checking", "Reviewing"];

export const isQueued = ({ status }: Ticket) => queuedStatuses.includes(status);
export const isRunning = ({ status }: Ticket) => runningStatuses.includes(status);

/** The engine still has work to do on it. */
export const isOpen = (ticket: Ticket) => isQueued(ticket) || isRunning(ticket);

/** It ended early, and a retry takes it up again. */
export const isStopped = ({ status }: Ticket) => status === "Error" || status === "Cancelled";

/** Nothing is left to decide about it. */
export const isSettled = ({ outcome }: Ticket) =>
  outcome === "applied" || outcome === "merged" || outcome === "discarded";

export const canDiscard = (ticket: Ticket) => !isOpen(ticket) && !isSettled(ticket) && ticket.parent_id === null;

/** An agent has run, whether or not it reported its cost. */
export const hasSpent = ({ cost_usd, unknown_runs }: Spend) => cost_usd !== null || unknown_runs > 0;

/** A tracker's number takes a sign. A typed ticket's id stands as it is. */
export const reference = ({ artifact_id }: Pick<Ticket, "artifact_id">) =>
  /^\d+$/.test(artifact_id) ? `#${artifact_id}` : artifact_id;

export const shortCommit = (commit: string) => commit.slice(0, 8);

/** What a queued ticket needs besides a free slot. */
export const waitOf = ({ id }: Ticket, queue: QueueStatus | undefined) =>
  queue?.waits.find(({ ticket_id }) => ticket_id === id)?.waits_for;
