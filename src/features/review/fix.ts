import type { AttemptView, Evidence, FixPart, TicketWithDiff, Worktree } from "@/api/bindings";

/** One attempt's commit, with what the review screen needs to know about it. */
export type Fix = {
  ticket: TicketWithDiff;
  attempt: AttemptView;
  worktree: Worktree;
  commit: string;
  /** Null while it has none for exactly this commit. */
  evidence: Evidence | null;
  /** The earlier commit that the user last sent a review on. */
  lastReviewed: string | null;
  canApply: boolean;
  canComment: boolean;
};

export function fixOf(ticket: TicketWithDiff, attempt: AttemptView): Fix | undefined {
  const worktree = ticket.worktrees.find(({ id }) => id === attempt.worktree_id);
  const commit = worktree?.fix_commit;
  if (!worktree || !commit) return undefined;
  const reviews = ticket.reviews.filter(({ attempt_id }) => attempt_id === attempt.id);
  const reviewed = reviews.findLast((review) => review.author === "user" && review.commit && review.commit !== commit);
  return {
    ticket,
    attempt,
    worktree,
    commit,
    evidence: attempt.evidence?.commit === commit ? attempt.evidence : null,
    lastReviewed: reviewed?.commit ?? null,
    canApply: attempt.actions.includes("apply"),
    canComment: attempt.actions.includes("send_feedback"),
  };
}

/** The parts of a fix without which its proving tests still pass. */
export const unprovenParts = (evidence: Evidence | null): FixPart[] =>
  evidence?.parts?.filter(({ result }) => result === "no_difference") ?? [];
