import { useQuery } from "@tanstack/react-query";
import { GitMerge, Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { type Application, commands, type Ticket, type Worktree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOpen, shortCommit } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { ActionButton } from "@/ui/ActionButton";
import { useAction } from "@/ui/action";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { ErrorNotice } from "@/ui/Notice";
import { RemoveWorktreeDialog } from "@/ui/RemoveWorktreeDialog";
import { Time } from "@/ui/Time";
import { toneFill } from "@/ui/tone";

export function showWarning({ warning, warning_i18n }: Application) {
  if (warning) toast.warning(say(warning, warning_i18n), { duration: Number.POSITIVE_INFINITY });
}

/** The branches that the ticket's fix is on, each with its undo, and then the offer to tidy up. */
export function Applications({ ticket, worktree }: { ticket: Ticket; worktree?: Worktree }) {
  const { t } = useTranslation();
  const [removing, setRemoving] = useState(false);
  const applications = useQuery(queries.applications(ticket.id));
  const applied = applications.data?.filter(({ state }) => state === "applied") ?? [];
  const undo = async ({ id, branch }: Application) => {
    showWarning(await commands.undoApplication(id));
    toast(t("apply.undone", { branch }));
  };
  const { mutate: undoNow } = useAction(undo);
  const last = isOpen(ticket) ? undefined : applied.at(-1);
  useCommands(t("ticket.reviewTab"), [
    last && {
      label: t("apply.undoOn", { branch: last.branch }),
      keys: "Shift+u",
      icon: Undo2,
      run: () => undoNow(last),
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
          <ActionButton
            icon={Undo2}
            aria-label={t("apply.undoOn", { branch: application.branch })}
            disabled={isOpen(ticket)}
            run={() => undo(application)}
          >
            {t("apply.undo")}
          </ActionButton>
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
      {removing && worktree && <RemoveWorktreeDialog worktree={worktree} onClose={() => setRemoving(false)} />}
    </section>
  );
}
