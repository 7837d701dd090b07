import { useMutation } from "@tanstack/react-query";
import { Network, RotateCcw } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type TicketWithDiff } from "@/api/bindings";
import { chosenAttempt, offers } from "@/api/ticket";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/Field";
import { Markdown } from "@/ui/Markdown";
import { PlanEditor } from "./PlanEditor";
import { Subtasks } from "./Subtasks";

/**
 * The Architect's plan for a ticket. It can be edited while it waits for approval, and shows live progress afterwards.
 */
export function PlanPanel({ ticket }: { ticket: TicketWithDiff }) {
  const { t } = useTranslation();
  const [replanning, setReplanning] = useState(false);
  const architecture = chosenAttempt(ticket)?.progress.architecture;
  if (!architecture?.plan) return null;
  const { plan, stage, feature_branch } = architecture;
  // Each run of the planner makes a new plan, so edits to the previous plan must not be kept.
  const planId = ticket.steps.findLast(({ kind }) => kind === "plan")?.id ?? ticket.id;
  const { kind } = plan;
  return (
    <section aria-label={t("plan.title")} className="overflow-clip rounded-lg border">
      <div className="flex h-10 items-center gap-2 pr-1.5 pl-3">
        <Network className="text-faint" />
        <h2 className="font-semibold">{t("plan.title")}</h2>
        <span className="rounded bg-hover px-1.5 text-muted text-xs">{t(`plan.kind.${kind}`)}</span>
        <span className="whitespace-nowrap text-muted text-xs">{t(`plan.stage.${stage}`)}</span>
        <code className="flex-1 truncate text-right text-faint text-xs">{feature_branch}</code>
        {offers(ticket, "plan_again") && (
          <Button variant="ghost" icon={RotateCcw} onClick={() => setReplanning(true)}>
            {t("plan.again")}
          </Button>
        )}
      </div>
      <div className="px-3 pb-2.5">
        <Markdown text={plan.summary} />
      </div>
      {offers(ticket, "approve_plan") ? (
        <PlanEditor key={planId} ticketId={ticket.id} planId={planId} proposed={plan.subtasks ?? []} />
      ) : (
        <Subtasks ticketId={ticket.id} />
      )}
      {replanning && <PlanAgainDialog ticketId={ticket.id} onClose={() => setReplanning(false)} />}
    </section>
  );
}

function PlanAgainDialog({ ticketId, onClose }: { ticketId: string; onClose: () => void }) {
  const { t } = useTranslation();
  const [advice, setAdvice] = useState("");
  const again = useMutation({ mutationFn: () => commands.planAgain(ticketId, advice), onSuccess: onClose });
  return (
    <FormDialog
      title={t("plan.again")}
      description={t("plan.againHint")}
      submit={t("plan.again")}
      state={again}
      onSubmit={again.mutate}
      onClose={onClose}
    >
      <TextArea rows={5} label={t("plan.advice")} value={advice} onChange={setAdvice} />
    </FormDialog>
  );
}
