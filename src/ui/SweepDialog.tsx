import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands } from "@/api/bindings";
import { BudgetField } from "./BudgetField";
import { CostForecast } from "./CostForecast";
import { FormDialog } from "./Dialog";
import { OptionalNumberField } from "./ParsedField";

/** With no `tickets`, it takes those of the backlog that have not been swept. */
type Props = { projectId: string; tickets: string[]; onStarted?: () => void; onClose: () => void };

export function SweepDialog({ projectId, tickets, onStarted, onClose }: Props) {
  const { t } = useTranslation();
  const [limit, setLimit] = useState<number | null>(null);
  const [budget, setBudget] = useState<number | null>(null);
  const request = { tickets, limit, budget_usd: budget };
  const sweep = useMutation({
    mutationFn: () => commands.sweepTickets(projectId, request),
    onSuccess: ({ length }) => {
      toast(length > 0 ? t("sweep.started", { count: length }) : t("sweep.nothingLeft"));
      onStarted?.();
      onClose();
    },
  });
  return (
    <FormDialog
      title={tickets.length > 0 ? t("sweep.some", { count: tickets.length }) : t("sweep.all")}
      description={t("sweep.description")}
      submit={t("sweep.submit")}
      state={sweep}
      onSubmit={sweep.mutate}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        {tickets.length !== 1 && (
          <OptionalNumberField
            min={1}
            label={t("sweep.limit")}
            hint={tickets.length === 0 && t("sweep.limitHint")}
            placeholder={t("budget.none")}
            value={limit}
            onChange={setLimit}
          />
        )}
        <BudgetField value={budget} onChange={setBudget} />
      </div>
      <CostForecast projectId={projectId} work={{ kind: "sweep", request }} />
    </FormDialog>
  );
}
