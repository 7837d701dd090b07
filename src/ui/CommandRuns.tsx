import clsx from "clsx";
import { useLayoutEffect, useRef } from "react";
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

/** How common test runners begin the line that tells of a failure. */
const FAILURE = /^[^\S\n]*(not ok\b|FAIL|--- FAIL|✖|×|E {3}|AssertionError|error(\[|:)|thread .* panicked)/m;

const SHORT_LINES = 15;

/** Opens at the first failure. With none, a long output opens at its end, where test runners put their verdict. */
export function RunOutput({ run, className }: { run: CommandRun; className?: string }) {
  const { t } = useTranslation();
  const output = run.output.trimEnd() || t("run.silent");
  const found = run.result === "failed" ? output.search(FAILURE) : -1;
  const start = found < 0 ? output.length : found;
  const fromTop = found < 0 ? output.split("\n").length <= SHORT_LINES : found === 0;
  const pane = useRef<HTMLPreElement>(null);
  const failure = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (pane.current && failure.current) pane.current.scrollTop = fromTop ? 0 : failure.current.offsetTop;
  }, [fromTop]);
  return (
    <pre
      ref={pane}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      className={clsx(
        "relative overflow-y-auto whitespace-pre-wrap border-t bg-sunken px-3 py-2 text-muted text-xs -outline-offset-2 wrap-anywhere",
        className,
      )}
    >
      {output.slice(0, start)}
      <span ref={failure} className="block first-line:text-bad">
        {output.slice(start)}
      </span>
    </pre>
  );
}

/** Runs in order, with the output of a failed one open unless they are all `folded`. */
export function CommandRuns({ runs, folded }: { runs: CommandRun[]; folded?: boolean }) {
  return (
    <ul className="divide-y">
      {runs.map((run, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a run has no id, and the list is replaced whole
        <li key={index}>
          <Disclosure
            defaultOpen={!folded && run.result !== "passed"}
            headerClassName="h-8 px-3"
            summary={<RunSummary run={run} />}
          >
            <RunOutput run={run} className="max-h-80" />
          </Disclosure>
        </li>
      ))}
    </ul>
  );
}
