import clsx from "clsx";
import { useTranslation } from "react-i18next";
import type { CommandRun, RunResult } from "@/api/bindings";
import { formatDuration } from "@/i18n/format";
import { Disclosure } from "./Disclosure";
import { type Tone, toneText } from "./tone";

const tones: Record<RunResult, Tone> = { passed: "good", failed: "bad", timed_out: "warn", could_not_run: "warn" };

export function RunSummary({ run }: { run: CommandRun }) {
  const { t } = useTranslation();
  return (
    <span className="flex min-w-0 flex-1 items-center gap-2 whitespace-nowrap text-xs">
      <span className="font-medium text-ink">{t(`run.purpose.${run.purpose}`)}</span>
      <span className={clsx("font-medium", toneText[tones[run.result]])}>{t(`run.result.${run.result}`)}</span>
      <code className="ml-auto truncate text-faint" title={run.command}>
        {run.command}
      </code>
      <span className="text-faint tabular-nums">{formatDuration(run.duration_ms)}</span>
    </span>
  );
}

/** Opens at its end, where test runners put their verdict. */
export function RunOutput({ run, className }: { run: CommandRun; className?: string }) {
  const { t } = useTranslation();
  return (
    <div className={clsx("flex flex-col-reverse overflow-y-auto border-t bg-sunken", className)}>
      <pre className="grow whitespace-pre-wrap px-3 py-2 text-muted text-xs wrap-anywhere">
        {run.output.trimEnd() || t("run.silent")}
      </pre>
    </div>
  );
}

/** Runs in order, with the output of a failed one open. */
export function CommandRuns({ runs }: { runs: CommandRun[] }) {
  return (
    <ul className="divide-y">
      {runs.map((run, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a run has no id, and the list is replaced whole
        <li key={index}>
          <Disclosure
            defaultOpen={run.result !== "passed"}
            headerClassName="h-8 px-3"
            summary={<RunSummary run={run} />}
          >
            <RunOutput run={run} className="max-h-56" />
          </Disclosure>
        </li>
      ))}
    </ul>
  );
}
