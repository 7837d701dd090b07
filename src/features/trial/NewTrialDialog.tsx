import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type AgentSpec, commands, type Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { AgentListFields } from "@/ui/AgentFields";
import { BudgetField } from "@/ui/BudgetField";
import { CostForecast } from "@/ui/CostForecast";
import { FormDialog } from "@/ui/Dialog";
import { NumberField, WordsField } from "@/ui/ParsedField";
import { Segmented } from "@/ui/Segmented";

const USUAL_COUNT = 10;

export function NewTrialDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const [way, setWay] = useState<"last" | "commits">("last");
  const [last, setLast] = useState(USUAL_COUNT);
  const [commits, setCommits] = useState<string[]>([]);
  const [agents, setAgents] = useState<AgentSpec[]>([]);
  const [budget, setBudget] = useState<number | null>(null);
  const request = { last, commits: way === "commits" ? commits : [], agents, budget_usd: budget };
  const isComplete = (way === "last" || commits.length > 0) && agents.every(({ command }) => command.trim());
  const start = useMutation({
    mutationFn: async () => {
      await commands.startTrial(project.id, request);
      await client.invalidateQueries({ queryKey: queries.trials(project.id).queryKey });
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("trial.new")}
      description={t("trial.newDescription")}
      submit={t("trial.submit")}
      disabled={!isComplete}
      state={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <Segmented
        label={t("trial.which")}
        choices={[
          { value: "last", label: t("trial.latest") },
          { value: "commits", label: t("trial.chosen") },
        ]}
        value={way}
        onChange={setWay}
      />
      <div className="grid grid-cols-2 gap-3">
        {way === "last" ? (
          <NumberField min={1} label={t("trial.count")} hint={t("trial.countHint")} value={last} onChange={setLast} />
        ) : (
          <WordsField
            label={t("trial.revisions")}
            hint={t("trial.revisionsHint")}
            value={commits}
            onChange={setCommits}
          />
        )}
        <BudgetField value={budget} onChange={setBudget} />
      </div>
      <AgentListFields
        label={t("trial.agentsLabel")}
        hint={t("trial.agentsHint")}
        initial={project.settings.agent}
        value={agents}
        onChange={setAgents}
      />
      {isComplete && <CostForecast projectId={project.id} work={{ kind: "trial", request }} />}
    </FormDialog>
  );
}
