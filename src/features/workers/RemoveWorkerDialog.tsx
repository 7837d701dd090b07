import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type OrchaiError, type WorkerStatus } from "@/api/bindings";
import { toError } from "@/api/error";
import { FormDialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { ProjectLinks } from "./ProjectLinks";

type Props = {
  worker: WorkerStatus;
  onClose: () => void;
  /** Called with the reason why files may be left on the worker, if there is one. */
  onRemoved: (left: OrchaiError | null) => void;
};

/** Asks a second time when the worker still has jobs. */
export function RemoveWorkerDialog({ worker: { name, projects }, onClose, onRemoved }: Props) {
  const { t } = useTranslation();
  const [refusal, setRefusal] = useState<OrchaiError>();
  const remove = useMutation({
    mutationFn: async () => {
      try {
        onRemoved(await commands.removeWorker(name, refusal !== undefined));
      } catch (thrown) {
        const error = toError(thrown);
        if (refusal || error.code !== "wrong_state") throw error;
        setRefusal(error);
      }
    },
  });
  const isUsed = projects.length > 0;
  return (
    <FormDialog
      danger
      title={t("worker.remove.title", { name })}
      description={t("worker.remove.description")}
      submit={t(refusal ? "worker.remove.force" : "common.remove")}
      disabled={isUsed}
      state={remove}
      onSubmit={remove.mutate}
      onClose={onClose}
    >
      {isUsed && (
        <Notice tone="warn" title={t("worker.remove.inUse")}>
          <p>
            <ProjectLinks names={projects} />
          </p>
        </Notice>
      )}
      {refusal && !isUsed && (
        <Notice tone="warn" title={refusal.message}>
          {t("worker.remove.forceHint")}
        </Notice>
      )}
    </FormDialog>
  );
}
