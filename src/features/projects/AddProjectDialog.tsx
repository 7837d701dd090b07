import { useMutation } from "@tanstack/react-query";
import { Progress } from "radix-ui";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import type { CloneProgress } from "@/api/bindings";
import { createProject } from "@/api/clone";
import { showError } from "@/ui/action";
import { FormDialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { useMounted } from "@/ui/mounted";
import { PathField } from "@/ui/PathField";
import { paths } from "@/ui/paths";

export function AddProjectDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [source, setSource] = useState("");
  const [name, setName] = useState("");
  const [base, setBase] = useState("");
  const [cloneInto, setCloneInto] = useState("");
  const [progress, setProgress] = useState<CloneProgress>();
  const mounted = useMounted();
  const create = useMutation({
    mutationFn: () =>
      createProject(
        {
          path_or_url: source,
          name: name.trim() || null,
          base_branch: base.trim() || null,
          clone_into: cloneInto.trim() || null,
          settings: null,
        },
        setProgress,
      ),
    onMutate: () => setProgress(undefined),
    onSuccess: ({ id }) => {
      // The project's page takes over from whatever held this dialog, unless the user closed it and moved on.
      if (mounted.current) navigate(paths.project(id));
      onClose();
    },
    onError: (error) => mounted.current || showError(error),
  });
  return (
    <FormDialog
      title={t("project.add")}
      submit={t("common.add")}
      state={create}
      onSubmit={create.mutate}
      onClose={onClose}
    >
      <PathField
        required
        label={t("project.source")}
        hint={t("project.sourceHint")}
        value={source}
        onChange={setSource}
      />
      <div className="grid grid-cols-2 gap-3">
        <TextField label={t("project.name")} placeholder={t("project.nameDefault")} value={name} onChange={setName} />
        <TextField label={t("project.base")} placeholder={t("project.baseDefault")} value={base} onChange={setBase} />
      </div>
      <Disclosure summary={<span className="text-muted">{t("project.cloneOptions")}</span>}>
        <PathField
          className="mt-2"
          label={t("project.cloneInto")}
          hint={t("project.cloneIntoHint")}
          value={cloneInto}
          onChange={setCloneInto}
        />
      </Disclosure>
      {create.isPending && progress && (
        <div className="flex flex-col gap-1 text-muted text-xs">
          {t("project.cloning", { phase: progress.phase, percent: progress.percent })}
          <Progress.Root aria-label={progress.phase} value={progress.percent} className="h-1.5 rounded-full bg-hover">
            <Progress.Indicator className="h-full rounded-full bg-accent" style={{ width: `${progress.percent}%` }} />
          </Progress.Root>
        </div>
      )}
    </FormDialog>
  );
}
