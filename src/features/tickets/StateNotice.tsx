// Why a ticket has stopped or waits, and how to continue from there.

import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot, Check, CircleHelp, FolderOpen, Play, RotateCw } from "lucide-react";
import { useTranslation } from "react-i18next";
import { commands, type Question, type TicketWithDiff } from "@/api/bindings";
import { errorText } from "@/api/error";
import { queries } from "@/api/queries";
import { chosenAttempt, isQueued, offers } from "@/api/ticket";
import { isWorkerError, waitsForWorker } from "@/api/workers";
import { ActionButton } from "@/ui/ActionButton";
import { useAction } from "@/ui/action";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Sentence } from "@/ui/Sentence";
import { WorkersLink } from "@/ui/WorkersLink";
import { Answer } from "./Answer";

type Props = { ticket: TicketWithDiff };

export function StateNotice({ ticket }: Props) {
  const { t } = useTranslation();
  const retry = offers(ticket, "retry") && (
    <ActionButton variant="primary" icon={RotateCw} run={() => commands.retryTicket(ticket.id)}>
      {t("ticket.retry")}
    </ActionButton>
  );
  const { mutate: retryNow } = useAction(() => commands.retryTicket(ticket.id));
  useCommands(t("report.ticket"), [
    offers(ticket, "retry") && { label: t("ticket.retry"), keys: "Shift+r", icon: RotateCw, run: retryNow },
  ]);
  if (ticket.status === "Error") {
    const actions = isWorkerError(ticket.error) ? (
      <>
        <WorkersLink />
        {retry}
      </>
    ) : (
      retry
    );
    return <ErrorNotice error={ticket.error} actions={actions} />;
  }
  if (ticket.status === "Cancelled") {
    if (ticket.tracking.departure) return null;
    return (
      <Notice tone="neutral" title={t("stateNotice.cancelled")} actions={retry}>
        {t("stateNotice.cancelledHint")}
      </Notice>
    );
  }
  if (ticket.question) return <Asking ticket={ticket} question={ticket.question} />;
  if (isQueued(ticket)) return <Queued ticket={ticket} />;
  if (ticket.outcome === "discarded")
    return <Notice tone="neutral" title={t(ticket.parent_id ? "stateNotice.skipped" : "stateNotice.discarded")} />;
  if (ticket.outcome !== "no_change") return null;
  return (
    <Notice tone="neutral" title={t("stateNotice.noChange")} actions={retry}>
      <Answer ticket={ticket} />
    </Notice>
  );
}

function Queued({ ticket }: Props) {
  const { t } = useTranslation();
  const wait = useQuery(queries.tree(ticket.id)).data?.waits_for;
  const workerProblem = useWorkerProblem(ticket);
  if (workerProblem && !wait) {
    return (
      <Notice tone="warn" title={t("worker.ticketWaits")} actions={<WorkersLink />}>
        <p>
          <Sentence text={`${errorText(workerProblem)} ${t("worker.ticketWaitsHint")}`} />
        </p>
      </Notice>
    );
  }
  // The plan's graph already shows what a parent waits for.
  if (wait === undefined || wait === "subtasks") return null;
  return <Notice tone="neutral" title={wait ? t(`wait.${wait}`) : t("stateNotice.queued")} />;
}

/** Why no worker can take a queued ticket: its last step waits for one, or all of its project's workers are paused. */
function useWorkerProblem({ steps, chosen_attempt_id, project_id }: TicketWithDiff) {
  const pauses = useQuery(queries.queue()).data?.pauses.filter((pause) => pause.reason === "worker") ?? [];
  const project = useQuery({ ...queries.project(project_id), enabled: pauses.length > 0 }).data;
  const problemOf = (worker?: string | null) => pauses.find(({ name }) => name === worker)?.error;
  const step = steps.findLast(({ attempt_id }) => attempt_id === chosen_attempt_id);
  if (step && waitsForWorker(step)) return problemOf(step.worker) ?? step.error;
  const problems = project?.settings.workers?.map(problemOf) ?? [];
  return problems.every(Boolean) ? problems[0] : undefined;
}

function Asking({ ticket, question }: Props & { question: Question }) {
  const { t } = useTranslation();
  const look = { tone: "warn", icon: CircleHelp, title: t(`question.${question}.title`) } as const;
  const hint = t(`question.${question}.hint`);
  switch (question) {
    case "plan":
      return null;
    case "subtasks":
      return <Notice {...look}>{hint}</Notice>;
    case "approval":
      return (
        <Notice
          {...look}
          actions={
            offers(ticket, "approve_subtask") && (
              <ActionButton variant="primary" icon={Check} run={() => commands.approveSubtask(ticket.id)}>
                {t("ticket.approve")}
              </ActionButton>
            )
          }
        >
          {hint}
        </Notice>
      );
    case "held":
    case "untrusted_reporter":
    case "cost_cap":
      return (
        <Notice
          {...look}
          actions={
            offers(ticket, "start") && (
              <ActionButton variant="primary" icon={Play} run={() => commands.startTicket(ticket.id)}>
                {t(question === "cost_cap" ? "ticket.goOn" : "ticket.start")}
              </ActionButton>
            )
          }
        >
          {hint}
        </Notice>
      );
    case "need_info":
    case "too_big":
    case "no_verdict":
    case "blocked":
      return (
        <Notice {...look}>
          <Answer ticket={ticket} hint={hint} />
        </Notice>
      );
    case "conflict":
      return (
        <Notice {...look}>
          {hint}
          <HandResolution ticket={ticket} />
        </Notice>
      );
  }
}

function HandResolution({ ticket }: Props) {
  const { t } = useTranslation();
  const { id, worktree_id, worktree_path } = ticket;
  const resolution = chosenAttempt(ticket)?.progress.resolution;
  const done = useMutation({ mutationFn: () => commands.includeWorktreeEdits(id) });
  return (
    <>
      <div className="font-mono text-xs">
        <p className="text-faint">{worktree_path}</p>
        <ul aria-label={t("conflict.files")} className="text-ink">
          {resolution?.files.map((file) => (
            <li key={file}>{file}</li>
          ))}
        </ul>
      </div>
      <ErrorNotice error={done.error} />
      <div className="flex gap-2 text-ink">
        <Button variant="primary" busy={done.isPending} onClick={() => done.mutate()}>
          {t("conflict.resolved")}
        </Button>
        {worktree_id && (
          <ActionButton icon={FolderOpen} run={() => commands.openWorktreeFolder(worktree_id)}>
            {t("worktree.open")}
          </ActionButton>
        )}
        {resolution && (
          <ActionButton
            icon={Bot}
            run={() => commands.resolveConflict(resolution.of_worktree, resolution.branch, true)}
          >
            {t("conflict.byAgent")}
          </ActionButton>
        )}
      </div>
    </>
  );
}
