import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type OrchaiError, type Project } from "@/api/bindings";
import { toError } from "@/api/error";
import { FormDialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";

type Props = { project: Project; onClose: () => void; onDeleted: () => void };

/** Asks a second time when the project has fixes that were never applied. */
export function DeleteProjectDialog({ project, onClose, onDeleted }: Props) {
  const { t } = useTranslation();
  const [warning, setWarning] = useState<OrchaiError>();
  const remove = useMutation({
    mutationFn: async () => {
      try {
        await commands.deleteProject(project.id, warning !== undefined);
        onDeleted();
      } catch (thrown) {
        const error = toError(thrown);
        if (error.code !== "unapplied_fixes") throw error;
        setWarning(error);
      }
    },
  });
  return (
    <FormDialog
      danger
      title={t("project.deleteTitle", { name: project.name })}
      description={t("project.deleteHint", { path: project.path })}
      submit={t(warning ? "project.deleteAnyway" : "project.delete")}
      state={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      {warning && (
        <Notice tone="warn" title={warning.message}>
          {t("project.unappliedHint")}
        </Notice>
      )}
    </FormDialog>
  );
}
