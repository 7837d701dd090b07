import { useMutation, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type Worktree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { formatBytes } from "@/i18n/format";
import { FormDialog } from "./Dialog";

export function RemoveWorktreeDialog({ worktree, onClose }: { worktree: Worktree; onClose: () => void }) {
  const { t } = useTranslation();
  const state = useQuery(queries.worktreeState(worktree)).data;
  const remove = useMutation({
    mutationFn: () => commands.deleteWorktree(worktree.id),
    onSuccess: ({ kept_ref }) => {
      toast(
        t("worktree.removed"),
        kept_ref ? { description: t("worktree.kept", { ref: kept_ref }), duration: 30_000 } : {},
      );
      onClose();
    },
  });
  return (
    <FormDialog
      danger
      title={t("worktree.removeTitle", { branch: worktree.branch_name })}
      description={t("worktree.removeHint")}
      submit={t("common.remove")}
      state={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      <p className="text-faint text-xs wrap-anywhere">
        {worktree.path}
        {state && ` · ${formatBytes(state.disk_bytes)}`}
      </p>
    </FormDialog>
  );
}
