import type { Attempt, Evidence, Review, TicketWithDiff, Worktree } from "@/api/bindings";
import { isOpen } from "@/api/ticket";

/** One attempt's commit, with what the review screen needs to know about it. */
export type Fix = {
  ticket: TicketWithDiff;
  attempt: Attempt;
  worktree: Worktree;
  commit: string;
  /** Null while it has none for this very commit. */
  evidence: Evidence | null;
  /** The reviews of the attempt, oldest first. */
  reviews: Review[];
  /** The earlier commit that the user last sent a review on. */
  lastReviewed: string | null;
  canApply: boolean;
  /** Feedback goes to the latest attempt only. */
  canComment: boolean;
};

export function fixOf(ticket: TicketWithDiff, attempt: Attempt): Fix | undefined {
  const worktree = ticket.worktrees.find(({ id }) => id === attempt.worktree_id);
  const commit = worktree?.fix_commit;
  if (!worktree || !commit) return undefined;
  const reviews = ticket.reviews.filter(({ attempt_id }) => attempt_id === attempt.id);
  const reviewed = reviews.findLast((review) => review.author === "user" && review.commit && review.commit !== commit);
  const atRest = !isOpen(ticket) && attempt.progress.resolution?.resolved !== false;
  return {
    ticket,
    attempt,
    worktree,
    commit,
    evidence: attempt.evidence?.commit === commit ? attempt.evidence : null,
    reviews,
    lastReviewed: reviewed?.commit ?? null,
    // A subtask lands on its parent's branch.
    canApply: atRest && ticket.parent_id === null,
    canComment: atRest && ticket.outcome !== "merged" && attempt.id === ticket.attempts.at(-1)?.id,
  };
}
