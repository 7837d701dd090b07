import { useQuery } from "@tanstack/react-query";
import { FilePen, FolderX } from "lucide-react";
import { useTranslation } from "react-i18next";
import { commands, type Ticket, type Worktree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ActionButton } from "@/ui/ActionButton";
import { Notice } from "@/ui/Notice";

/** Says when the worktree's folder no longer contains the fix that is on screen. */
export function HandEdits({ ticket, worktree }: { ticket: Ticket; worktree: Worktree }) {
  const { t } = useTranslation();
  const state = useQuery(queries.worktreeState(worktree));
  const repository = useQuery(queries.projectFolder(ticket.project_id));
  if (!repository.isSuccess || worktree.status === "Deleted" || ticket.question === "conflict") return null;
  if (state.data?.missing) {
    const restore = () => commands.createWorktree(ticket.id).then(() => state.refetch());
    return (
      <Notice
        tone="warn"
        icon={FolderX}
        title={t("worktree.gone")}
        actions={<ActionButton run={restore}>{t("worktree.restore")}</ActionButton>}
      >
        {t("worktree.goneHint")}
      </Notice>
    );
  }
  if (!state.data?.has_edits) return null;
  return (
    <Notice
      tone="warn"
      icon={FilePen}
      title={t("edits.found")}
      actions={<ActionButton run={() => commands.includeWorktreeEdits(ticket.id)}>{t("edits.include")}</ActionButton>}
    >
      {t("edits.hint")}
    </Notice>
  );
}
