// Facts about a ticket that several views need.
import type {
  Action,
  Actions,
  AttemptView,
  QueueStatus,
  Spend,
  Ticket,
  TicketStatus,
  TicketTree,
  TicketWithDiff,
} from "./bindings";

export const queuedStatuses: TicketStatus[] = ["Pending", "Waiting"];
export const runningStatuses: TicketStatus[] = ["Analyzing", "Planning", "Developing", "Checking", "Reviewing"];

/** A ticket, an attempt, or a run of a trial. */
type Work = { status: TicketStatus };

export const isQueued = ({ status }: Work) => queuedStatuses.includes(status);
export const isRunning = ({ status }: Work) => runningStatuses.includes(status);

/** The engine still has work to do on it. */
export const isOpen = (work: Work) => isQueued(work) || isRunning(work);

/** The user is done with it. */
export const isClosed = ({ outcome }: Ticket) =>
  outcome === "applied" || outcome === "merged" || outcome === "discarded";

export const isSnoozed = ({ snoozed_until }: Ticket) =>
  snoozed_until !== null && Date.parse(snoozed_until) > Date.now();

/** Every subtask under a ticket, at any depth. */
export const subtasksOf = (tree: TicketTree): TicketTree[] =>
  tree.subtasks.flatMap((subtask) => [subtask, ...subtasksOf(subtask)]);

/** Whether the engine offers this action now. The window never works that out by itself. */
export const offers = ({ actions }: { actions: Actions }, action: Action) => actions.offered.includes(action);

/** The attempt that the ticket shows. */
export const chosenAttempt = ({ attempts, chosen_attempt_id }: TicketWithDiff) =>
  attempts.find(({ id }) => id === chosen_attempt_id);

/** It is a sweep, a search for the culprit or a test of branches, and so makes no fix. */
export const isInvestigation = ({ purpose }: AttemptView) => purpose.kind === "investigation";

/** An agent has run, whether or not it reported its cost. */
export const hasSpent = ({ cost_usd, unknown_runs }: Spend) => cost_usd !== null || unknown_runs > 0;

/** A ticket's id for display. A tracker's number gets a `#`, and any other id, such as `SHOP-12`, is unchanged. */
export const reference = ({ artifact_id }: Pick<Ticket, "artifact_id">) =>
  /^\d+$/.test(artifact_id) ? `#${artifact_id}` : artifact_id;

export const shortCommit = (commit: string) => commit.slice(0, 8);

/** What a queued ticket needs besides a free slot. */
export const waitOf = ({ id }: Ticket, queue: QueueStatus | undefined) =>
  queue?.waits.find(({ ticket_id }) => ticket_id === id)?.waits_for;
