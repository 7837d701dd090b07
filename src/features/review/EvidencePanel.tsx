import clsx from "clsx";
import { RefreshCw, TriangleAlert } from "lucide-react";
import { Fragment, useState } from "react";
import { useTranslation } from "react-i18next";
import { type CommandRun, commands, type Evidence, type RunPurpose } from "@/api/bindings";
import { isOpen } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { ActionButton } from "@/ui/ActionButton";
import { Button, LinkButton } from "@/ui/Button";
import { CommandRuns, RunOutput, RunSummary } from "@/ui/CommandRuns";
import { Notice } from "@/ui/Notice";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { evidenceLooks } from "@/ui/TicketState";
import { toneFill, toneText } from "@/ui/tone";
import { visible } from "@/ui/visible";
import { ChallengeRow } from "./ChallengeRow";
import type { Fix } from "./fix";
import { PartsRow } from "./PartsRow";
import { TestLists } from "./TestLists";

/**
 * Picks the runs that best explain the result: one without the fix and one with it. Failures are preferred to
 * successes.
 */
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

export function EvidencePanel({ fix: { ticket, attempt, evidence, canComment } }: { fix: Fix }) {
  const { t } = useTranslation();
  const [everyRun, setEveryRun] = useState(false);
  const recheck = canComment && (
    <ActionButton variant="ghost" icon={RefreshCw} run={() => commands.recheckTicket(ticket.id)}>
      {t("evidence.recheck")}
    </ActionButton>
  );
  if (!evidence) return isOpen(ticket) ? null : <Notice tone="neutral" title={t("evidence.none")} actions={recheck} />;
  const { level, doubt, runs, proof } = evidence;
  const [Icon, tone] = evidenceLooks[level];
  // Named tests explain the result better than raw output, unless something failed outside them.
  const isToldByTests = proof && !proof.coarse && (level === "proven" || proof.broken.length > 0);
  // When nothing fails, the reason says why there is no proof, and the output adds little.
  const pair = isToldByTests || level === "checks_pass" ? [] : contrast(runs);
  return (
    <section aria-label={t("evidence.title")} className="@container overflow-clip rounded-lg border">
      <div className={clsx("flex min-h-10 flex-wrap items-center gap-x-2 py-1 pr-1.5 pl-3", toneFill[tone])}>
        <Icon className={clsx("size-4", toneText[tone])} />
        <h2 className={clsx("mr-auto whitespace-nowrap py-1 font-semibold", toneText[tone])}>
          {t(`evidence.level.${level}`)}
        </h2>
        <Reason evidence={evidence} />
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
      <Warnings evidence={evidence} />
      {proof && !proof.coarse && <TestLists key={evidence.commit} proof={proof} />}
      {attempt.id === ticket.chosen_attempt_id && ticket.challenge && <ChallengeRow challenge={ticket.challenge} />}
      <PartsRow evidence={evidence} />
      <div className="grid auto-cols-fr @3xl:grid-flow-col @3xl:divide-x empty:hidden">
        {pair.map((run) => (
          <figure key={`${evidence.commit} ${run.purpose}`} className="flex min-w-0 flex-col border-t">
            <figcaption className="flex h-8 shrink-0 px-3">
              <RunSummary run={run} />
            </figcaption>
            <RunOutput run={run} className="max-h-72 grow" />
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

/** Why the fix has its level: the counts of its tests, then what withholds a proof. */
function Reason({ evidence: { level, doubt, detail, detail_i18n, tests, proof, worker } }: { evidence: Evidence }) {
  const { t } = useTranslation();
  const hasNews =
    proof && [proof.fixed, proof.broken, proof.already_failing, proof.flaky].some(({ length }) => length > 0);
  const counts = hasNews &&
    !proof.coarse && [
      proof.fixed.length > 0 && t("evidence.count.fixed", { count: proof.fixed.length }),
      proof.broken.length > 0 && t("evidence.count.broken", { count: proof.broken.length }),
      t("evidence.count.passing", { count: proof.still_passing }),
      proof.already_failing.length > 0 && t("evidence.count.failing", { count: proof.already_failing.length }),
      proof.flaky.length > 0 && t("evidence.count.flaky", { count: proof.flaky.length }),
    ];
  const isPlainFromCounts = counts && doubt === "fix_fails" && proof.broken.length > 0;
  const sentences = [
    level === "checks_pass" && t("evidence.nothingBroken"),
    doubt && !isPlainFromCounts && t(`evidence.doubt.${doubt}`),
    !doubt && !proof && t("evidence.proof", { tests, count: tests.length }),
    !doubt && proof?.coarse && t("evidence.coarseProof"),
    detail && say(detail, detail_i18n),
    proof?.coarse && t("evidence.coarse"),
  ].filter(Boolean);
  return (
    <div className="order-last basis-full pr-1.5 pb-1 pl-6 wrap-anywhere">
      {counts && (
        <p>
          {counts
            .filter((count) => count !== false)
            .map((count) => (
              <Fragment key={count}>
                <span className="whitespace-nowrap">{count}</span>{" "}
              </Fragment>
            ))}
        </p>
      )}
      {sentences.length > 0 && (
        <p className="text-muted">
          <Sentence text={sentences.join(" ")} />
        </p>
      )}
      {worker && <p className="text-muted text-xs">{t("worker.ranOn", { name: worker })}</p>}
    </div>
  );
}

/** A proof's warnings replace the flags, which only look at the names of the changed files. */
function Warnings({ evidence: { proof, flags } }: { evidence: Evidence }) {
  const { t } = useTranslation();
  const warnings = proof
    ? proof.warnings.map(({ kind, subject }) => ({ title: t(`evidence.warning.${kind}`), subject }))
    : flags.map(({ kind, path }) => ({ title: t(`evidence.flag.${kind}`), subject: path }));
  if (warnings.length === 0) return null;
  return (
    <ul aria-label={t("evidence.warnings")} className="border-t px-3 py-1.5">
      {warnings.map(({ title, subject }) => (
        <li key={`${title} ${subject}`} className="flex items-center gap-2">
          <TriangleAlert className="text-warn" />
          <span className="whitespace-nowrap font-medium">{title}</span>{" "}
          <code className="truncate text-muted text-xs" title={visible(subject)}>
            {visible(subject)}
          </code>
        </li>
      ))}
    </ul>
  );
}
