// The files tab: chooses which diff of a fix to show.

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Diff, Worktree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { reference, subtasksOf } from "@/api/ticket";
import { Select } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { useRemembered } from "@/ui/remembered";
import { Segmented } from "@/ui/Segmented";
import { shownTitle } from "@/ui/visible";
import type { Fix } from "../fix";
import { type Target, useTarget } from "./cursor";
import { DiffView } from "./DiffView";
import type { Side } from "./rows";

/** A comment on the old side means a line of the base, which only the whole fix shows. */
const SIDES: Record<"all" | "since" | "subtask", Side[]> = { all: ["old", "new"], since: ["new"], subtask: [] };

export function Files({ fix, isActive }: { fix: Fix; isActive: boolean }) {
  const { t } = useTranslation();
  const { ticket, attempt, lastReviewed } = fix;
  // The scope is "all", "since", or the id of a subtask. Each new round starts with what has changed in it.
  const [picked, setScope] = useRemembered<string>(`scope:${attempt.id}:${fix.commit}`);
  const target = useTarget();
  const [handled, setHandled] = useState<Target>();
  // A link may lead to any file of the fix.
  const scope = target && target !== handled ? "all" : (picked ?? (lastReviewed ? "since" : "all"));
  const pick = (scope: string) => {
    setHandled(target);
    setScope(scope);
  };

  const hasPlan = attempt.id === ticket.chosen_attempt_id && attempt.progress.architecture !== null;
  const tree = useQuery({ ...queries.tree(ticket.id), enabled: hasPlan }).data;
  const subtasks =
    hasPlan && tree ? subtasksOf(tree).filter(({ ticket }) => ticket.outcome === "merged" && ticket.worktree_id) : [];
  const kind = scope === "all" || scope === "since" ? scope : "subtask";
  const subtask = useQuery({ ...queries.ticket(scope), enabled: kind === "subtask" }).data;
  const worktree: Worktree | undefined =
    kind === "subtask" ? subtask?.worktrees.find(({ id }) => id === subtask.worktree_id) : fix.worktree;
  const known: Diff | null = kind === "all" && ticket.diff?.to === fix.commit ? ticket.diff : null;
  const diff = useQuery({
    ...queries.diff(worktree ?? fix.worktree, kind === "since" ? lastReviewed : null),
    enabled: worktree !== undefined,
    initialData: known ?? undefined,
  });

  const choices = [
    { value: "all", label: t("diff.all") },
    ...(lastReviewed ? [{ value: "since", label: t("diff.since") }] : []),
    ...subtasks.map(({ ticket }) => ({ value: ticket.id, label: `${reference(ticket)} ${shownTitle(ticket.title)}` })),
  ];
  const control =
    subtasks.length > 0 ? (
      <Select
        aria-label={t("diff.scope")}
        className="w-56 shrink-0 text-xs"
        choices={choices}
        value={scope}
        onChange={pick}
      />
    ) : (
      lastReviewed && <Segmented label={t("diff.scope")} choices={choices} value={scope} onChange={pick} />
    );
  return (
    <Loaded query={diff}>
      {(loaded) =>
        worktree && (
          <DiffView
            key={`${loaded.from} ${loaded.to}`}
            fix={fix}
            worktreeId={worktree.id}
            diff={loaded}
            sides={SIDES[kind]}
            isActive={isActive}
            scope={control}
          />
        )
      }
    </Loaded>
  );
}
