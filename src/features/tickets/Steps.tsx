import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import {
  CircleAlert,
  CircleCheck,
  CirclePause,
  CircleX,
  ListChecks,
  LoaderCircle,
  type LucideIcon,
  ScrollText,
  Server,
  Unplug,
} from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { AttemptView, Step, StepStatus } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isWorkerError, waitsForWorker } from "@/api/workers";
import { formatDollars, formatDuration, formatTokens } from "@/i18n/format";
import { IconButton } from "@/ui/Button";
import { useNow } from "@/ui/clock";
import { Dialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { focusableIfScrolls } from "@/ui/focus";
import { Empty, Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { type Tone, toneText } from "@/ui/tone";
import { WorkersLink } from "@/ui/WorkersLink";
import { RawLogButton } from "./RawLog";
import { StepLog } from "./StepLog";

const looks: Record<StepStatus, [LucideIcon, Tone]> = {
  running: [LoaderCircle, "accent"],
  // Not green: a check step that ran to its end may have found that the checks fail.
  succeeded: [CircleCheck, "neutral"],
  failed: [CircleAlert, "bad"],
  cancelled: [CircleX, "neutral"],
  interrupted: [Unplug, "warn"],
  deferred: [CirclePause, "neutral"],
};

/** Every step of an attempt, with its output, its cost and its prompt. */
export function Steps({ steps }: { steps: Step[] }) {
  const { t } = useTranslation();
  if (steps.length === 0) return <Empty icon={ListChecks} title={t("step.none")} text={t("step.noneHint")} />;
  return (
    <Card>
      <ol aria-label={t("step.list")} className="divide-y">
        {steps.map((step) => (
          <li key={step.id}>
            <Disclosure
              defaultOpen={step === steps.at(-1)}
              headerClassName="h-9 pr-1 pl-3"
              summary={<Summary step={step} isWaiting={step === steps.at(-1) && waitsForWorker(step)} />}
              aside={<StepButtons step={step} />}
            >
              {step.error && (
                <div className="px-3 pb-2">
                  <ErrorNotice error={step.error} actions={isWorkerError(step.error) && <WorkersLink />} />
                </div>
              )}
              <StepLog step={step} className="max-h-[55vh]" />
            </Disclosure>
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** The attempt's step that is running now, or the one that it failed at. */
export function LiveStep({ attempt, steps }: { attempt: AttemptView; steps: Step[] }) {
  const step = steps.findLast(({ attempt_id, kind }) => attempt_id === attempt.id && kind !== "explain");
  const running = step?.status === "running";
  if (!step || !(running || (step.status === "failed" && attempt.status === "Error"))) return null;
  return (
    <Card>
      <div className="flex h-9 items-center gap-2 pr-1 pl-3">
        <Summary step={step} />
        <StepButtons step={step} />
      </div>
      <StepLog key={step.id} step={step} className={running ? "h-64" : "max-h-64"} />
    </Card>
  );
}

function Summary({ step, isWaiting }: { step: Step; isWaiting?: boolean }) {
  const { t } = useTranslation();
  const { kind, status, agent, worker, usage, started_at, ended_at } = step;
  const [Icon, tone] = looks[status];
  const running = status === "running";
  const tokensKnown = usage.input_tokens !== null || usage.output_tokens !== null;
  return (
    <span className="flex min-w-0 flex-1 items-center gap-2 whitespace-nowrap">
      <Icon
        role="img"
        aria-label={t(`step.status.${status}`)}
        className={clsx(toneText[tone], running && "motion-safe:animate-spin")}
      />
      <span className="font-medium">{t(`step.kind.${kind}`)}</span>
      {!running && status !== "succeeded" && (
        <span className={clsx("text-xs", toneText[tone])}>
          {isWaiting ? t("worker.stepWaits") : t(`step.status.${status}`)}
        </span>
      )}
      {worker && (
        <span title={worker} className="ml-1 flex max-w-48 items-center gap-1 text-muted text-xs">
          <Server role="img" aria-label={t("worker.label")} className="size-3 text-faint" />
          <span className="truncate">{t("worker.on", { name: worker })}</span>
        </span>
      )}
      <code className="flex-1 truncate text-faint text-xs">{agent}</code>
      <span className="flex gap-4 text-right text-muted text-xs tabular-nums">
        {agent !== null && !running && !waitsForWorker(step) && (
          <>
            <span>
              {tokensKnown
                ? t("usage.tokens", {
                    input: formatTokens(usage.input_tokens),
                    output: formatTokens(usage.output_tokens),
                  })
                : t("usage.tokensUnknown")}
            </span>
            <span className="min-w-12">{formatDollars(usage.cost_usd)}</span>
          </>
        )}
        <span className="min-w-12">
          {ended_at ? formatDuration(Date.parse(ended_at) - Date.parse(started_at)) : <Elapsed since={started_at} />}
        </span>
      </span>
    </span>
  );
}

function Elapsed({ since }: { since: string }) {
  return formatDuration(useNow(1000) - Date.parse(since));
}

function StepButtons({ step }: { step: Step }) {
  return (
    <div className="flex">
      <PromptButton step={step} />
      <RawLogButton step={step} />
    </div>
  );
}

function PromptButton({ step }: { step: Step }) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const prompt = useQuery({ ...queries.stepPrompt(step.id), enabled: open });
  const title = t("step.prompt", { step: t(`step.kind.${step.kind}`) });
  if (step.agent === null) return <span className="w-7" />;
  return (
    <>
      <IconButton label={title} icon={ScrollText} onClick={() => setOpen(true)} />
      {open && (
        <Dialog wide title={title} description={t("step.promptHint")} onClose={() => setOpen(false)}>
          <div ref={focusableIfScrolls} className="mt-3 overflow-y-auto rounded-b-lg border-t bg-sunken px-5 py-3">
            <Loaded query={prompt}>
              {(text) => <pre className="whitespace-pre-wrap text-xs wrap-anywhere">{text ?? t("step.noPrompt")}</pre>}
            </Loaded>
          </div>
        </Dialog>
      )}
    </>
  );
}
