import { useQuery } from "@tanstack/react-query";
import { GitMerge, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Application, Ticket, Worktree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOpen, shortCommit } from "@/api/ticket";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { ErrorNotice } from "@/ui/Notice";
import { RemoveWorktreeDialog } from "@/ui/RemoveWorktreeDialog";
import { Time } from "@/ui/Time";
import { toneFill } from "@/ui/tone";
import { useUndo } from "@/ui/undo";

/** The branches that the ticket's fix is on, each with its undo, and then the offer to tidy up. */
export function Applications({ ticket, worktree }: { ticket: Ticket; worktree?: Worktree }) {
  const { t } = useTranslation();
  const [removing, setRemoving] = useState(false);
  const applications = useQuery(queries.applications(ticket.id));
  const applied = applications.data?.filter(({ state }) => state === "applied") ?? [];
  const undoing = useUndo();
  const undo = (application: Application) => undoing.undo({ application, wholeBatch: false });
  const last = isOpen(ticket) ? undefined : applied.at(-1);
  useCommands(t("ticket.reviewTab"), [
    last && {
      label: t("apply.undoOn", { branch: last.branch }),
      keys: "Shift+u",
      icon: Undo2,
      run: () => undo(last),
    },
  ]);
  if (applied.length === 0) return <ErrorNotice error={applications.error} />;
  return (
    <section aria-label={t("apply.applications")} className={`rounded-lg border py-0.5 pr-1.5 pl-3 ${toneFill.good}`}>
      {applied.map((application) => (
        <div key={application.id} className="flex h-9 items-center gap-2.5">
          <GitMerge className="text-good" />
          <p role="status" className="truncate font-medium">
            {t("apply.applied", { branch: application.branch })}
          </p>
          <code className="text-muted text-xs">{shortCommit(application.new_commit)}</code>
          {application.checks.length > 0 && <span className="text-muted text-xs">{t("apply.checked")}</span>}
          <Time at={application.applied_at} className="flex-1 whitespace-nowrap text-faint text-xs" />
          {application.batch_id && (
            <Button
              variant="ghost"
              disabled={isOpen(ticket) || undoing.isPending}
              onClick={() => undoing.undo({ application, wholeBatch: true })}
            >
              {t("batch.undo")}
            </Button>
          )}
          <Button
            icon={Undo2}
            aria-label={t("apply.undoOn", { branch: application.branch })}
            disabled={isOpen(ticket)}
            busy={undoing.isPending}
            onClick={() => undo(application)}
          >
            {t("apply.undo")}
          </Button>
        </div>
      ))}
      {worktree?.status === "Merged" && !isOpen(ticket) && (
        <div className="flex min-h-9 items-center gap-2.5 pl-6">
          <p className="flex-1 text-muted">{t("worktree.offer", { branch: worktree.branch_name })}</p>
          <Button icon={Trash2} onClick={() => setRemoving(true)}>
            {t("worktree.removeOpen")}
          </Button>
        </div>
      )}
      {undoing.dialog}
      {removing && worktree && <RemoveWorktreeDialog worktree={worktree} onClose={() => setRemoving(false)} />}
    </section>
  );
}
