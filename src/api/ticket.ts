// Readings of a ticket that several views share.
import type { Ticket, TicketStatus } from "./bindings";

export const queuedStatuses: TicketStatus[] = ["Pending", "Waiting"];
export const runningStatuses: TicketStatus[] = ["Analyzing", "Planning", "Developing", "Checking", "Reviewing"];

export const isQueued = ({ status }: Ticket) => queuedStatuses.includes(status);
export const isRunning = ({ status }: Ticket) => runningStatuses.includes(status);

/** The engine still has work to do on it. */
export const isOpen = (ticket: Ticket) => isQueued(ticket) || isRunning(ticket);

/** A tracker's number takes a sign. A typed ticket's id stands as it is. */
export const reference = ({ artifact_id }: Pick<Ticket, "artifact_id">) =>
  /^\d+$/.test(artifact_id) ? `#${artifact_id}` : artifact_id;

export const shortCommit = (commit: string) => commit.slice(0, 8);
