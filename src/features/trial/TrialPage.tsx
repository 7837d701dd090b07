// A project's trials, which replay its past fixes. The latest starts open.
import { useQuery } from "@tanstack/react-query";
import { FlaskConical, Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project, type Trial, type TrialRun } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOpen } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { formatDollars, formatMoment } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { Button, Spinner } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { Disclosure } from "@/ui/Disclosure";
import { Empty, Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { Card, Page } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { NewTrialDialog } from "./NewTrialDialog";
import { Runs } from "./Runs";
import { Scores } from "./Scores";

type OnOpenRun = { onOpenRun: (run: TrialRun) => void };

export function TrialPage({ project, onOpenRun }: { project: Project } & OnOpenRun) {
  const { t } = useTranslation();
  const [isAdding, setAdding] = useState(false);
  useCommands(t("trial.title"), [{ label: t("trial.new"), keys: "c", icon: Plus, run: () => setAdding(true) }]);
  return (
    <Page
      title={t("trial.title")}
      description={t("trial.description")}
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
          {t("trial.new")}
        </Button>
      }
    >
      <Loaded query={useQuery(queries.trials(project.id))}>
        {(trials) =>
          trials.length === 0 ? (
            <Card>
              <Empty icon={FlaskConical} title={t("trial.empty")} text={t("trial.emptyHint")} />
            </Card>
          ) : (
            <ol aria-label={t("trial.list")} className="-mt-2 flex flex-col gap-2">
              {trials
                .toSorted((a, b) => b.created_at.localeCompare(a.created_at))
                .map((trial, index) => (
                  <li key={trial.id}>
                    <Report trial={trial} isLatest={index === 0} onOpenRun={onOpenRun} />
                  </li>
                ))}
            </ol>
          )
        }
      </Loaded>
      {isAdding && <NewTrialDialog project={project} onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Report({ trial, isLatest, onOpenRun }: { trial: Trial; isLatest: boolean } & OnOpenRun) {
  const { t } = useTranslation();
  const { id, runs, agents, budget_usd, isolation } = trial;
  const left = runs.filter(isOpen).length;
  const facts = [
    t("trial.commits", { count: new Set(runs.map(({ commit }) => commit)).size }),
    t("trial.agents", { count: agents.length }),
    budget_usd !== null && t("trial.budget", { cost: formatDollars(budget_usd) }),
  ];
  const summary = (
    <>
      <span className="whitespace-nowrap font-semibold">{formatMoment(trial.created_at)}</span>{" "}
      <span className="flex-1 truncate text-muted">{facts.filter(Boolean).join(" · ")}</span>{" "}
      <span className="flex items-center gap-1.5 whitespace-nowrap text-muted text-xs">
        {left > 0 && <Spinner className="text-accent-ink" />}
        {left > 0 ? t("trial.progress", { done: runs.length - left, total: runs.length }) : t("trial.ended")}
      </span>
    </>
  );
  const isolationText = say(trial.message, trial.message_i18n);
  return (
    <Disclosure
      defaultOpen={isLatest}
      headerClassName="h-9 border-b"
      summary={summary}
      aside={left > 0 && <ActionButton run={() => commands.cancelTrial(id)}>{t("trial.cancel")}</ActionButton>}
    >
      <div className="flex flex-col gap-3 pt-3 pb-4">
        {isolation !== "full" && (
          <Notice tone="warn" title={t("trial.notIsolated")}>
            <p>
              <Sentence text={isolationText} />
            </p>
          </Notice>
        )}
        <Scores scores={agents} />
        <Runs runs={runs} hasSeveralAgents={agents.length > 1} onOpen={onOpenRun} />
        {isolation === "full" && (
          <p className="text-faint text-xs">
            <Sentence text={isolationText} />
          </p>
        )}
      </div>
    </Disclosure>
  );
}
