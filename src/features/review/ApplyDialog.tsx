import { useMutation, useQueries, useQuery, useQueryClient } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type BranchResult, commands, type Project } from "@/api/bindings";
import { queries, refreshBranches } from "@/api/queries";
import { subtasksOf } from "@/api/ticket";
import { showError } from "@/ui/action";
import { Button } from "@/ui/Button";
import { CommandRuns } from "@/ui/CommandRuns";
import { FormDialog } from "@/ui/Dialog";
import { Checkbox, TextArea, TextField } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { useMounted } from "@/ui/mounted";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { showWarning } from "@/ui/undo";
import { shownTitle } from "@/ui/visible";
import type { Fix } from "./fix";
import { Target } from "./Target";

/** It opens on `branch`, or else on the branch that the fix was checked on. */
type Props = { fix: Fix; project: Project; branch?: string; onClose: () => void };

export function ApplyDialog({ fix, project, branch: wanted, onClose }: Props) {
  const { t } = useTranslation();
  const { worktree, attempt, evidence } = fix;
  // A fix that changes while the dialog is open is not the one that was reviewed, and is refused.
  const [commit] = useState(fix.commit);
  const branches = useQuery(queries.branches(project.id));
  const template = useQuery(queries.commitMessage(worktree.id));
  const hasEdits = useQuery(queries.worktreeState(worktree)).data?.has_edits;
  const client = useQueryClient();
  const tree = useQuery({ ...queries.tree(fix.ticket.id), enabled: attempt.progress.architecture !== null }).data;
  const skipped = tree ? subtasksOf(tree).filter(({ ticket }) => ticket.outcome === "discarded") : [];
  const [create, setCreate] = useState(false);
  const [newName, setNewName] = useState(`fix/${fix.ticket.artifact_id}`);
  const [picked, setPicked] = useState<string[]>();
  const [message, setMessage] = useState<string>();
  const [checkFirst, setCheckFirst] = useState(false);
  const [withoutEdits, setWithoutEdits] = useState(false);
  const [refused, setRefused] = useState<BranchResult[]>([]);
  const mounted = useMounted();

  const provenOn =
    attempt.purpose.kind === "port" ? attempt.purpose.branch : (fix.ticket.route.branch ?? project.base_branch);
  const likely = (branches.data?.find(({ name }) => name === provenOn) ?? branches.data?.find(({ current }) => current))
    ?.name;
  // An empty name is a row that has no branch yet.
  const rows = picked ?? [wanted ?? likely ?? ""];
  const targets = (create ? [newName.trim()] : rows).filter((name) => name !== "");
  const previews = useQueries({ queries: create ? [] : targets.map((name) => queries.applyPreview(attempt, name)) });
  const stateOf = (branch: string) => previews[targets.indexOf(branch)]?.data?.state;
  // A branch that can't take the fix is left out, and doesn't hold up the others.
  const ready = targets.filter((branch) => stateOf(branch) !== "conflict" && stateOf(branch) !== "already_applied");

  const apply = useMutation({
    mutationFn: async () => {
      const results: BranchResult[] = [];
      for (const branch of ready) {
        // A new branch starts where the fix on the screen does. Any other gets the fix that the engine names for it.
        const source = create
          ? worktree
          : (previews[targets.indexOf(branch)]?.data?.worktree ?? (await commands.getFixForBranch(attempt.id, branch)));
        const reviewed = source.id === worktree.id ? commit : source.fix_commit;
        const request = { branch, create, commit: reviewed, message: message ?? null, without_edits: withoutEdits };
        results.push(...(await commands.applyFixToBranches(source.id, [request], checkFirst)));
      }
      return results;
    },
    onMutate: () => setRefused([]),
    onSuccess: (results) => {
      for (const { application } of results) if (application) showWarning(application);
      const failed = results.filter(({ application }) => !application);
      const left = [
        ...targets.filter((branch) => stateOf(branch) === "conflict"),
        ...failed.map(({ branch }) => branch),
      ];
      refreshBranches(client);
      if (!mounted.current) for (const { error } of failed) showError(error);
      else if (left.length === 0) onClose();
      if (!create) setPicked([...new Set(left)]);
      setRefused(failed);
      for (const preview of previews) preview.refetch();
    },
  });
  const done = apply.data?.filter(({ application }) => application).map(({ branch }) => branch) ?? [];

  return (
    <FormDialog
      title={t("apply.title")}
      description={t("apply.description")}
      submit={
        targets.length > 1 && ready.length > 0 ? t("apply.submitSeveral", { count: ready.length }) : t("apply.submit")
      }
      disabled={ready.length === 0 || (hasEdits && !withoutEdits)}
      state={apply}
      onSubmit={apply.mutate}
      onClose={onClose}
    >
      {evidence?.level === "checks_fail" && <Notice tone="warn" title={t("apply.failing")} />}
      {skipped.length > 0 && (
        <Notice
          tone="warn"
          title={t("apply.skipped", {
            count: skipped.length,
            titles: skipped.map(({ ticket }) => shownTitle(ticket.title)),
          })}
        />
      )}
      {done.length > 0 && <Notice tone="good" title={t("apply.applied", { branch: done.join(", ") })} />}
      <Segmented
        label={t("apply.where")}
        choices={[
          { value: "existing", label: t("apply.existing") },
          { value: "new", label: t("apply.new") },
        ]}
        value={create ? "new" : "existing"}
        onChange={(choice) => setCreate(choice === "new")}
      />
      {create ? (
        <TextField
          required
          mono
          label={t("apply.newName")}
          hint={t("apply.newHint")}
          value={newName}
          onChange={setNewName}
        />
      ) : (
        <Loaded query={branches}>
          {(list) => (
            <div className="flex flex-col gap-2.5">
              {rows.map((name, index) => (
                <Target
                  // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its place, and its focus, when its branch changes
                  key={index}
                  fix={fix}
                  name={name}
                  branches={list.filter((branch) => branch.name === name || !rows.includes(branch.name))}
                  onPick={(branch) => setPicked(rows.with(index, branch))}
                  onRemove={rows.length > 1 ? () => setPicked(rows.toSpliced(index, 1)) : undefined}
                  onResolving={onClose}
                />
              ))}
              {rows.length < list.length && (
                <Button
                  variant="ghost"
                  icon={Plus}
                  className="-my-1 -ml-2.5 self-start text-xs"
                  onClick={() => setPicked([...rows, ""])}
                >
                  {t("apply.addBranch")}
                </Button>
              )}
            </div>
          )}
        </Loaded>
      )}
      {refused.map(({ branch, error, checks }) => (
        <div key={branch} className="flex flex-col gap-2">
          <ErrorNotice error={error} />
          {checks.length > 0 && (
            <Card>
              <CommandRuns runs={checks} />
            </Card>
          )}
        </div>
      ))}
      <TextArea
        required
        mono
        rows={6}
        label={t("apply.message")}
        value={message ?? template.data ?? ""}
        onChange={setMessage}
      />
      {project.settings.commands.check && (
        <Checkbox
          label={t("apply.checkFirst")}
          hint={t("apply.checkFirstHint")}
          value={checkFirst}
          onChange={setCheckFirst}
        />
      )}
      {hasEdits && (
        <Checkbox
          label={t("edits.leaveOut")}
          hint={t("edits.leaveOutHint")}
          value={withoutEdits}
          onChange={setWithoutEdits}
        />
      )}
    </FormDialog>
  );
}
