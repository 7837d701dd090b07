// Trying a project's commands on the base, before any agent is paid to work with them.
import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleAlert, CircleCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type CommandRun, commands, type ProjectCommands } from "@/api/bindings";
import { formatDuration } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { CommandRuns } from "@/ui/CommandRuns";
import { Loading } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { toneFill, toneText } from "@/ui/tone";

export function useTryCommands(projectId: string) {
  return useMutation({ mutationFn: (tried: ProjectCommands) => commands.tryProjectCommands(projectId, tried) });
}

type Props = { projectId: string; trying: ReturnType<typeof useTryCommands>; current: ProjectCommands };

const decisive = ({ setup, check, report }: ProjectCommands) => JSON.stringify([setup?.line, check?.line, report]);

/** The run in progress, or its result. Once the commands differ from those that were tried, the result says so. */
export function TriedCommands({ projectId, trying, current }: Props) {
  const { t } = useTranslation();
  if (trying.error) return <ErrorNotice error={trying.error} />;
  if (trying.isIdle) return null;
  const last = trying.data?.at(-1);
  const isOutdated = decisive(trying.variables) !== decisive(current);
  return (
    <Card role="group" aria-label={t("commands.result")}>
      {trying.data ? (
        <>
          {last && <Conclusion run={last} isOutdated={isOutdated} />}
          <CommandRuns runs={trying.data} folded={last && conclude(last) === "someFail"} />
        </>
      ) : (
        <div className="flex items-center justify-center">
          <Loading text={t("commands.trying")} />
          <ActionButton run={() => commands.cancelErrand({ kind: "trial", project_id: projectId })}>
            {t("common.cancel")}
          </ActionButton>
        </div>
      )}
    </Card>
  );
}

/** What the last run means for the project. */
function conclude({ purpose, result, tests }: CommandRun) {
  if (purpose === "setup") return result === "passed" ? "setupWorks" : "setupFails";
  if (result === "timed_out") return "timedOut";
  if (!tests) return result === "passed" ? "noReport" : "checkFails";
  if (tests.passed === 0) return "nonePass";
  if (tests.failed > 0) return "someFail";
  return result === "passed" ? "ready" : "failsElsewhere";
}

function Conclusion({ run, isOutdated }: { run: CommandRun; isOutdated: boolean }) {
  const { t } = useTranslation();
  const conclusion = conclude(run);
  const works = ["ready", "someFail", "noReport", "setupWorks"].includes(conclusion);
  const tone = isOutdated ? "neutral" : works ? "good" : "bad";
  const Icon = works ? CircleCheck : CircleAlert;
  const { passed = 0, failed = 0, skipped = 0 } = run.tests ?? {};
  const counts = [
    t("tried.found", { count: passed + failed + skipped }),
    failed > 0 && t("tried.failed", { count: failed }),
    skipped > 0 && t("tried.skipped", { count: skipped }),
    formatDuration(run.duration_ms),
  ];
  return (
    <div role="status" className={clsx("flex gap-2 border-b px-3 py-2", toneFill[tone])}>
      <Icon className={clsx("mt-0.75", toneText[tone])} />
      <div className="min-w-0">
        {run.tests && <p className="font-medium">{counts.filter(Boolean).join(", ")}</p>}
        <p className={clsx(run.tests && "text-muted")}>{t(isOutdated ? "tried.outdated" : `tried.${conclusion}`)}</p>
      </div>
    </div>
  );
}
