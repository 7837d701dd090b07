// What follows applying a fix: its warnings, and undoing it.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { type Application, commands, type UndoMethod } from "@/api/bindings";
import { refreshBranches } from "@/api/queries";
import { say } from "@/i18n/engine";
import { useAction } from "./action";
import { FormDialog } from "./Dialog";

export function showWarning({ warning, warning_i18n }: Application) {
  if (warning) toast.warning(say(warning, warning_i18n), { duration: Number.POSITIVE_INFINITY });
}

/** With `wholeBatch`, all the fixes that were applied together with this one are undone too. */
type Request = { application: Application; wholeBatch: boolean };

/** Undoes at once if the commit can simply be removed. If it takes a revert, `dialog` says so first. */
export function useUndo() {
  const { t } = useTranslation();
  const client = useQueryClient();
  const [asked, setAsked] = useState<Request & { method: Exclude<UndoMethod, "remove"> }>();
  const run = async ({ application: { id, branch }, wholeBatch }: Request) => {
    const undone = wholeBatch ? await commands.undoBatch(id) : [await commands.undoApplication(id)];
    undone.forEach(showWarning);
    toast(t("apply.undone", { branch, count: undone.length }));
    setAsked(undefined);
    refreshBranches(client);
  };
  const revert = useMutation({ mutationFn: run });
  const undo = useAction(async (request: Request) => {
    const method = await commands.previewUndo(request.application.id, request.wholeBatch);
    if (method === "remove") return run(request);
    revert.reset();
    setAsked({ ...request, method });
  });
  const dialog = asked && (
    <FormDialog
      title={t("apply.revertTitle")}
      description={t(`apply.${asked.method}`, { branch: asked.application.branch })}
      submit={t("apply.revert")}
      state={revert}
      onSubmit={() => revert.mutate(asked)}
      onClose={() => setAsked(undefined)}
    />
  );
  return { undo: undo.mutate, isPending: undo.isPending, dialog };
}
