// Which branches have the ticket's bug, and the way from there to a proven fix on each.
import { useMutation, useQuery } from "@tanstack/react-query";
import { Bug, CircleCheck, CircleDashed, CircleHelp, GitBranch, GitMerge, ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { type AttemptView, type BranchesView, commands, type TicketWithDiff } from "@/api/bindings";
import { errorText } from "@/api/error";
import { queries } from "@/api/queries";
import { isOpen, offers, shortCommit } from "@/api/ticket";
import { Button } from "@/ui/Button";
import { CostForecast } from "@/ui/CostForecast";
import { FormDialog } from "@/ui/Dialog";
import { Panel } from "@/ui/Panel";
import { Table } from "@/ui/Table";
import { AttemptState, EvidenceBadge } from "@/ui/TicketState";
import { toneText } from "@/ui/tone";
import { Failure, StopButton, Unfinished } from "./progress";

type Shared = {
  ticket: TicketWithDiff;
  onShow: (attemptId: string) => void;
  /** Returns the dialog that applies a port's fix to its branch. */
  applyDialog: (port: AttemptView, branch: string, onClose: () => void) => ReactNode;
};

const looks = {
  affected: [Bug, "bad"],
  unaffected: [CircleCheck, "good"],
  unknown: [CircleHelp, "warn"],
  untested: [CircleDashed, "neutral"],
} as const;

export function BranchesPanel({ branches, ...shared }: Shared & { branches: BranchesView }) {
  const { t } = useTranslation();
  const { tested, waiting, status } = branches;
  const total = tested.length + waiting.length;
  const note =
    status === "Done" ? (
      t("branches.summary", { count: tested.filter(({ affected }) => affected).length, total })
    ) : (
      <Unfinished {...branches} running={t("branches.testing", { done: tested.length, total })} />
    );
  const head = (
    <>
      <th>{t("apply.branch")}</th>
      <th>{t("branches.result")}</th>
      <th className="w-1/2 text-right">{t("branches.fix")}</th>
    </>
  );
  const row = (branch: string, result: keyof typeof looks, commit?: string) => {
    const [Icon, tone] = looks[result];
    return (
      <tr key={branch}>
        <th scope="row" className="whitespace-nowrap font-mono text-xs">
          {branch} <span className="ml-1 text-faint">{commit && shortCommit(commit)}</span>
        </th>
        <td title={t(`branches.results.${result}.hint`)}>
          <span className="flex items-center gap-1.5 whitespace-nowrap">
            <Icon className={toneText[tone]} />
            {t(`branches.results.${result}.label`)}
          </span>
        </td>
        <td>
          <div className="flex items-center justify-end gap-2.5 py-1">
            {result === "affected" && <Backport branch={branch} {...shared} />}
          </div>
        </td>
      </tr>
    );
  };
  return (
    <Panel icon={GitBranch} title={t("branches.title")} note={note} actions={<StopButton {...branches} />}>
      <Failure {...branches} />
      <Table label={t("branches.title")} head={head}>
        {tested.map(({ branch, affected, commit }) =>
          row(branch, affected === null ? "unknown" : affected ? "affected" : "unaffected", commit),
        )}
        {waiting.map((branch) => row(branch, "untested"))}
      </Table>
    </Panel>
  );
}

/** The latest attempt that adapts the chosen fix to this branch. */
function portTo(branch: string, { attempts, chosen_attempt_id }: TicketWithDiff) {
  const candidateOf = (attemptId: string): string => {
    const purpose = attempts.find(({ id }) => id === attemptId)?.purpose;
    return purpose?.kind === "port" ? candidateOf(purpose.of_attempt) : attemptId;
  };
  return attempts.findLast(
    ({ id, purpose }) =>
      purpose.kind === "port" && purpose.branch === branch && candidateOf(id) === candidateOf(chosen_attempt_id),
  );
}

function Backport({ branch, ticket, onShow, applyDialog }: Shared & { branch: string }) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"prove" | "apply">();
  const close = () => setDialog(undefined);
  const prove = useMutation({ mutationFn: () => commands.backportFix(ticket.id, branch), onSuccess: close });
  const applications = useQuery(queries.applications(ticket.id)).data;
  const isApplied = applications?.some((it) => it.state === "applied" && it.branch === branch);
  const port = portTo(branch, ticket);
  const isChecked = port?.status === "Done" && port.evidence !== null;
  const canProve = offers(ticket, "apply") && !isApplied && !isChecked && !(port && isOpen(port));
  return (
    <>
      {!port && !offers(ticket, "read_diff") && <span className="text-faint text-xs">{t("branches.noFix")}</span>}
      {port && (
        <button
          type="button"
          title={t("candidates.show")}
          className="whitespace-nowrap text-accent-ink text-xs hover:underline"
          onClick={() => onShow(port.id)}
        >
          {t("ticket.attemptNumber", { number: port.number })}
        </button>
      )}
      {port && !isChecked && (
        <span title={port.error ? errorText(port.error) : undefined} className="flex text-muted text-xs">
          <AttemptState attempt={port} />
        </span>
      )}
      {isChecked && port.evidence && <EvidenceBadge level={port.evidence.level} />}
      {isApplied && (
        <span className="flex items-center gap-1.5 text-xs">
          <GitMerge className="text-good" />
          {t("state.applied")}
        </span>
      )}
      {canProve && (
        <Button icon={ShieldCheck} aria-label={t("branches.proveOn", { branch })} onClick={() => setDialog("prove")}>
          {t("branches.prove")}
        </Button>
      )}
      {isChecked && !isApplied && port.actions.includes("apply") && (
        <Button icon={GitMerge} aria-label={t("branches.applyTo", { branch })} onClick={() => setDialog("apply")}>
          {t("apply.submit")}
        </Button>
      )}
      {dialog === "prove" && (
        <FormDialog
          title={t("branches.proveOn", { branch })}
          description={t("branches.proveDescription")}
          submit={t("branches.prove")}
          state={prove}
          onSubmit={prove.mutate}
          onClose={close}
        >
          <CostForecast projectId={ticket.project_id} work={{ kind: "backport" }} />
        </FormDialog>
      )}
      {dialog === "apply" && port && applyDialog(port, branch, close)}
    </>
  );
}
