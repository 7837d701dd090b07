import clsx from "clsx";
import { RefreshCw, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { type CommandRun, commands, type RunPurpose } from "@/api/bindings";
import { isOpen } from "@/api/ticket";
import { ActionButton } from "@/ui/ActionButton";
import { Button, LinkButton } from "@/ui/Button";
import { CommandRuns, RunOutput, RunSummary } from "@/ui/CommandRuns";
import { focusableIfScrolls } from "@/ui/focus";
import { Notice } from "@/ui/Notice";
import { paths } from "@/ui/paths";
import { evidenceLooks } from "@/ui/TicketState";
import { toneFill, toneText } from "@/ui/tone";
import type { Fix } from "./fix";

/** The runs that tell the story: one without the fix and one with it. What went wrong comes before what went well. */
export function contrast(runs: CommandRun[]): CommandRun[] {
  const telling = (...purposes: RunPurpose[]) => {
    const candidates = purposes.flatMap((purpose) => runs.filter((run) => run.purpose === purpose));
    return candidates.find(({ result }) => result !== "passed") ?? candidates[0];
  };
  const failedSetup = runs.find(({ purpose, result }) => purpose === "setup" && result !== "passed");
  return [telling("test_base", "check_base"), telling("test_fix", "check_fix") ?? failedSetup].filter(
    (run) => run !== undefined,
  );
}

export function EvidencePanel({ fix: { ticket, evidence, canComment } }: { fix: Fix }) {
  const { t } = useTranslation();
  const [everyRun, setEveryRun] = useState(false);
  const recheck = canComment && (
    <ActionButton variant="ghost" icon={RefreshCw} run={() => commands.recheckTicket(ticket.id)}>
      {t("evidence.recheck")}
    </ActionButton>
  );
  if (!evidence) return isOpen(ticket) ? null : <Notice tone="neutral" title={t("evidence.none")} actions={recheck} />;
  const { level, doubt, tests, runs, flags } = evidence;
  const [Icon, tone] = evidenceLooks[level];
  const pair = contrast(runs);
  return (
    <section aria-label={t("evidence.title")} className="overflow-clip rounded-lg border">
      <div className={clsx("flex min-h-10 items-center gap-2 py-1 pr-1.5 pl-3", toneFill[tone])}>
        <Icon className={clsx("size-4", toneText[tone])} />
        <h2 className={clsx("whitespace-nowrap font-semibold", toneText[tone])}>{t(`evidence.level.${level}`)}</h2>
        <p className="min-w-0 flex-1 text-muted wrap-anywhere">
          {doubt ? t(`evidence.doubt.${doubt}`) : t("evidence.proof", { tests, count: tests.length })}
        </p>
        {doubt === "no_command" && (
          <LinkButton to={paths.projectSettings(ticket.project_id)}>{t("commands.set")}</LinkButton>
        )}
        {runs.length > pair.length && (
          <Button variant="ghost" aria-expanded={everyRun} onClick={() => setEveryRun(!everyRun)}>
            {everyRun ? t("evidence.hideRuns") : t("evidence.allRuns", { count: runs.length })}
          </Button>
        )}
        {recheck}
      </div>
      {flags.length > 0 && (
        <ul ref={focusableIfScrolls} className="max-h-32 overflow-y-auto border-t px-3 py-1.5">
          {flags.map(({ kind, path }) => (
            <li key={`${kind} ${path}`} className="flex items-center gap-2">
              <TriangleAlert className="text-warn" />
              <span className="whitespace-nowrap font-medium">{t(`evidence.flag.${kind}`)}</span>
              <code className="truncate text-muted text-xs">{path}</code>
            </li>
          ))}
        </ul>
      )}
      <div className="grid auto-cols-fr grid-flow-col divide-x border-t empty:hidden">
        {pair.map((run) => (
          <figure key={`${evidence.commit} ${run.purpose}`} className="flex min-w-0 flex-col">
            <figcaption className="flex h-8 shrink-0 px-3">
              <RunSummary run={run} />
            </figcaption>
            <RunOutput run={run} className="max-h-29 grow" />
          </figure>
        ))}
      </div>
      {everyRun && (
        <div className="border-t">
          <CommandRuns runs={runs} />
        </div>
      )}
    </section>
  );
}
