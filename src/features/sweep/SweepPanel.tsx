// What a sweep found out about a ticket: the finding, the failures and the test that was kept.
import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleX, FileText, FlaskConical, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type SweepView, type TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOpen, offers, reference } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { ActionButton } from "@/ui/ActionButton";
import { focusableIfScrolls } from "@/ui/focus";
import { Loaded } from "@/ui/Loaded";
import { Markdown } from "@/ui/Markdown";
import { ErrorNotice } from "@/ui/Notice";
import { PanelRow } from "@/ui/Panel";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { resultOf, SweepState, sweepLooks } from "@/ui/SweepState";
import { TestNames } from "@/ui/TestNames";
import { toneFill } from "@/ui/tone";
import { visible } from "@/ui/visible";

/** `answer` is the form that writes to the reproducer. */
type Props = { ticket: TicketWithDiff; sweep: SweepView; answer: ReactNode };

export function SweepPanel({ ticket, sweep, answer }: Props) {
  const { t } = useTranslation();
  const { finding, test_files, attempt_id } = sweep;
  const result = resultOf(sweep);
  // Once a fix is asked for, that fix matters more, and the sweep stays in the background.
  const isChosen = attempt_id === ticket.chosen_attempt_id;
  // The ticket's own state already says that it runs or has stopped.
  if (isChosen && !finding && result !== "over_budget") return null;
  if (!isChosen && result === "cancelled") return null;
  const report = ticket.attempts.find(({ id }) => id === attempt_id)?.progress.reports?.analyst_report;
  const canAnswer = isChosen && finding !== null && offers(ticket, "send_feedback");
  return (
    <section aria-label={t("sweep.title")} className="min-w-0 overflow-clip rounded-lg border">
      <div className={clsx("py-1.5 pr-1.5 pl-3", toneFill[isChosen ? sweepLooks[result][1] : "neutral"])}>
        <div className="flex min-h-7 items-center gap-2">
          {!isChosen && <span className="whitespace-nowrap text-muted">{t("sweep.earlier")}</span>}
          <h2 className="min-w-0 flex-1 font-semibold">
            <SweepState sweep={sweep} />
          </h2>
          {!isChosen && isOpen(sweep) && (
            <ActionButton run={() => commands.cancelAttempt(attempt_id)}>{t("ask.stop")}</ActionButton>
          )}
        </div>
        <div className="flex flex-col gap-1 pr-1.5 pb-1 pl-5 wrap-anywhere empty:hidden">
          {result === "over_budget" && <p>{t("sweep.overBudget")}</p>}
          {finding && (
            <p>
              <Sentence text={say(finding.message, finding.message_i18n)} />
            </p>
          )}
          {finding?.same_as && (
            <Link
              to={paths.ticket(ticket.project_id, finding.same_as.ticket_id)}
              className="self-start text-accent-ink hover:underline"
            >
              {t("sweep.openOther", { name: reference(finding.same_as) })}
            </Link>
          )}
          {!isChosen && <ErrorNotice error={sweep.error} />}
        </div>
      </div>
      {isChosen && finding?.summary && (
        <div className="border-t py-2 pr-3 pl-8">
          <Markdown text={finding.summary} />
          {canAnswer && result === "need_info" && answer}
        </div>
      )}
      {finding && finding.failures.length > 0 && (
        <PanelRow
          icon={CircleX}
          iconClassName="text-bad"
          title={t("sweep.failures")}
          count={t("stats.number", { count: finding.failures.length })}
          defaultOpen={isChosen}
        >
          <TestNames title={t("sweep.failures")} tests={finding.failures} />
        </PanelRow>
      )}
      {test_files.length > 0 && (
        <PanelRow icon={FlaskConical} title={t("sweep.keptTest")} hint={t("sweep.keptTestHint")} defaultOpen={isChosen}>
          <KeptTest ticketId={ticket.id} />
        </PanelRow>
      )}
      {report && (
        <PanelRow icon={FileText} title={t("report.reproducer")}>
          <Markdown text={report} />
        </PanelRow>
      )}
      {canAnswer && !(result === "need_info" && finding.summary) && (
        <PanelRow icon={MessageSquare} title={t("sweep.advise")} defaultOpen={result === "need_info"}>
          {answer}
        </PanelRow>
      )}
    </section>
  );
}

/** The lines of a patch that only git needs. */
const HEADER = /^(diff --git |index |(new|deleted) file mode |--- (a\/|\/dev\/null))/;

function lookOf(line: string) {
  if (/^(\+\+\+ (b\/|\/dev\/null)|@@)/.test(line)) return "text-faint";
  return line.startsWith("+") ? "bg-(--added)/11" : line.startsWith("-") ? "bg-(--removed)/10" : "";
}

function KeptTest({ ticketId }: { ticketId: string }) {
  return (
    <Loaded query={useQuery(queries.keptTest(ticketId))}>
      {(patch) => (
        <pre
          ref={focusableIfScrolls}
          className="mb-1.5 max-h-72 overflow-y-auto whitespace-pre-wrap rounded-md border bg-sunken py-1.5 text-xs -outline-offset-2 wrap-anywhere"
        >
          {visible(patch?.trimEnd() ?? "")
            .split("\n")
            .filter((line) => !HEADER.test(line))
            .map((line, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the lines of one patch never move
              <span key={index} className={clsx("block px-2.5", lookOf(line))}>
                {line}
              </span>
            ))}
        </pre>
      )}
    </Loaded>
  );
}
