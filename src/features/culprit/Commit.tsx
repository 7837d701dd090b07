import type { CommitSummary } from "@/api/bindings";
import { shortCommit } from "@/api/ticket";
import { shownTitle } from "@/ui/visible";

/** A commit on one line. One click selects its id, for copying. */
export function Commit({ commit, title }: CommitSummary) {
  return (
    <span className="flex min-w-0 items-baseline gap-2">
      <code title={commit} className="shrink-0 select-all rounded bg-hover px-1 py-px font-normal text-xs">
        {shortCommit(commit)}
      </code>{" "}
      <span title={shownTitle(title)} className="truncate">
        {shownTitle(title)}
      </span>
    </span>
  );
}
