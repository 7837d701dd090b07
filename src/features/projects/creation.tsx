// Adding a project, which may mean a long clone.
import { useMutation } from "@tanstack/react-query";
import { Progress } from "radix-ui";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { type CloneProgress, commands, type NewProject } from "@/api/bindings";
import { createProject } from "@/api/clone";
import { showError } from "@/ui/action";
import { paths } from "@/ui/paths";

type Request = Pick<NewProject, "path_or_url"> & Partial<NewProject>;

/** Once the project is there, the user goes to its set-up page. */
export function useCreation(onDone?: () => void) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [progress, setProgress] = useState<CloneProgress>();
  const state = useMutation({
    mutationFn: (request: Request) =>
      createProject({ name: null, base_branch: null, clone_into: null, settings: null, ...request }, setProgress),
    onMutate: () => setProgress(undefined),
    onSuccess: ({ id }) => {
      navigate(paths.start(id));
      onDone?.();
    },
  });
  return {
    state,
    create: state.mutate,
    cancel: () => state.isPending && commands.cancelErrand({ kind: "new_project" }).catch(showError),
    progress: state.isPending && progress && (
      <div className="flex flex-col gap-1 text-muted text-xs">
        {t("project.cloning", { phase: progress.phase, percent: progress.percent })}
        <Progress.Root aria-label={progress.phase} value={progress.percent} className="h-1.5 rounded-full bg-hover">
          <Progress.Indicator className="h-full rounded-full bg-accent" style={{ width: `${progress.percent}%` }} />
        </Progress.Root>
      </div>
    ),
  };
}
