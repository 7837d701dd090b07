// Applies several fixes to one branch, in an order that the user can change.
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowUp, Check, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type Application, type ApplyPreview, commands, type Project, type Ticket } from "@/api/bindings";
import { errorText } from "@/api/error";
import { queries, refreshBranches } from "@/api/queries";
import { reference } from "@/api/ticket";
import { showError } from "@/ui/action";
import { IconButton, Spinner } from "@/ui/Button";
import { CommandRuns } from "@/ui/CommandRuns";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Checkbox, Field } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { useMounted } from "@/ui/mounted";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { Picker } from "@/ui/Picker";
import { EvidenceBadge } from "@/ui/TicketState";
import { showWarning } from "@/ui/undo";
import { shownTitle } from "@/ui/visible";

type Props = { tickets: Ticket[]; onApplied: (tickets: Ticket[], first: Application) => void; onClose: () => void };

/** A batch goes to one branch, so it takes the tickets of the first one's project. */
export function BatchDialog({ tickets, ...rest }: Props) {
  const { t } = useTranslation();
  const project = useQuery(queries.projects()).data?.find(({ id }) => id === tickets[0]?.project_id);
  const own = tickets.filter(({ project_id }) => project_id === project?.id);
  const fixes = useQuery(queries.batchFixes(own));
  if (project && fixes.data)
    return <BatchForm project={project} fixes={fixes.data} others={tickets.length - own.length} {...rest} />;
  return (
    fixes.error && (
      <Dialog title={t("batch.open")} onClose={rest.onClose}>
        <Loaded query={fixes}>{() => null}</Loaded>
      </Dialog>
    )
  );
}

type Fix = { ticket: Ticket; worktree_id: string; commit: string | null };
type FormProps = Omit<Props, "tickets"> & { project: Project; fixes: Fix[]; others: number };

function BatchForm({ project, fixes: first, others, onApplied, onClose }: FormProps) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const mounted = useMounted();
  // A fix that changes while the dialog is open is not the one that is listed here, and is refused.
  const [fixes, setFixes] = useState(first);
  const [branch, setBranch] = useState(project.base_branch);
  const [checkFirst, setCheckFirst] = useState(project.settings.commands.check !== null);
  const branches = useQuery(queries.branches(project.id)).data ?? [];
  const requestOf = (list: Fix[]) => ({
    branch,
    fixes: list.map(({ worktree_id, commit }) => ({ worktree_id, commit })),
  });
  const previews = useQuery(queries.batchPreview(requestOf(fixes)));
  const clean = fixes.filter((_, index) => previews.data?.[index]?.state === "clean");
  const apply = useMutation({
    mutationFn: (list: Fix[]) => commands.applyBatch(requestOf(list), checkFirst),
    onSuccess: ({ applications, error }, list) => {
      applications.forEach(showWarning);
      if (applications[0])
        onApplied(
          list.map(({ ticket }) => ticket),
          applications[0],
        );
      else if (!mounted.current) showError(error);
      refreshBranches(client);
    },
  });
  const failing = clean.filter(({ ticket }) => ticket.evidence === "checks_fail").length;
  return (
    <FormDialog
      wide
      title={t("batch.title")}
      description={t("batch.description")}
      submit={previews.data ? t("batch.submit", { count: clean.length }) : t("apply.submit")}
      disabled={clean.length === 0}
      state={{ isPending: apply.isPending, error: apply.error ?? apply.data?.error }}
      onSubmit={() => apply.mutate(clean)}
      onClose={onClose}
    >
      <Field label={t("apply.branch")}>
        {(ids) => (
          <Picker
            {...ids}
            placeholder={t("apply.pickBranch")}
            choices={branches.map(({ name }) => ({ value: name, label: name }))}
            selected={[{ value: branch, label: branch }]}
            onPick={({ value }) => setBranch(value)}
          />
        )}
      </Field>
      {others > 0 && (
        <Notice tone="neutral" title={t("batch.otherProjects", { count: others, project: project.name })} />
      )}
      {failing > 0 && <Notice tone="warn" title={t("batch.failing", { count: failing })} />}
      <ErrorNotice error={previews.error} />
      <Card className="shrink-0">
        <ol aria-label={t("batch.order")} className="divide-y">
          {fixes.map((fix, index) => (
            <li key={fix.ticket.id} className="py-1 pr-1 pl-3">
              <div className="flex items-center gap-2">
                <span className="text-faint text-xs tabular-nums">{reference(fix.ticket)}</span>
                <span className="flex-1 truncate">{shownTitle(fix.ticket.title)}</span>
                {fix.ticket.evidence && <EvidenceBadge level={fix.ticket.evidence} />}
                {previews.isLoading && <Spinner className="text-faint" />}
                {clean.includes(fix) && <Check role="img" aria-label={t("apply.clean")} className="text-good" />}
                <IconButton
                  label={t("batch.moveUp", { name: reference(fix.ticket) })}
                  icon={ArrowUp}
                  disabled={index === 0}
                  onClick={() => setFixes(fixes.toSpliced(index, 1).toSpliced(index - 1, 0, fix))}
                />
              </div>
              <LeftOut preview={previews.data?.[index]} branch={branch} />
            </li>
          ))}
        </ol>
      </Card>
      {project.settings.commands.check && (
        <Checkbox
          label={t("batch.checkFirst")}
          hint={t("batch.checkFirstHint")}
          value={checkFirst}
          onChange={setCheckFirst}
        />
      )}
      {apply.data?.error && apply.data.checks.length > 0 && (
        <Card className="shrink-0">
          <CommandRuns runs={apply.data.checks} />
        </Card>
      )}
    </FormDialog>
  );
}

function LeftOut({ preview, branch }: { preview?: ApplyPreview; branch: string }) {
  const { t } = useTranslation();
  if (!preview || preview.state === "clean") return null;
  const reason =
    preview.state === "blocked"
      ? errorText(preview.error)
      : preview.state === "conflict"
        ? t("batch.conflict", { files: preview.files })
        : t("batch.already", { branch });
  return (
    <p className="flex gap-1.5 pb-1 text-warn text-xs wrap-anywhere">
      <TriangleAlert className="mt-0.5" />
      {t("batch.leftOut", { reason })}
    </p>
  );
}
