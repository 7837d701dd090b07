// A ticket's candidate fixes: how far each has got, and then the grid by which Orchai chose one.
import clsx from "clsx";
import { Check, Layers, Minus, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import {
  type AttemptView,
  type CandidateScore,
  type ComparedTests,
  type Comparison,
  commands,
  type TestTally,
  type TicketWithDiff,
} from "@/api/bindings";
import { isOpen } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { ActionButton } from "@/ui/ActionButton";
import { Panel } from "@/ui/Panel";
import { Table } from "@/ui/Table";
import { AttemptState, EvidenceBadge } from "@/ui/TicketState";
import { toneText } from "@/ui/tone";
import { visible } from "@/ui/visible";

/** `shown` is the id of the attempt on the screen. */
type Props = { ticket: TicketWithDiff; shown: string; onShow: (attemptId: string) => void };

/** How many test names fit in a tooltip. */
const MOST_NAMED = 15;

export function Candidates(props: Props) {
  const { attempts, steps, comparison } = props.ticket;
  const candidates = attempts.filter(({ purpose }) => purpose.kind === "candidate");
  const open = candidates.filter(isOpen);
  // The one that compares them is the last to stay open.
  const isComparing = !comparison && candidates.length > 1 && open.length > 0 && steps.at(-1)?.kind === "cross_check";
  if (open.length > 1 || isComparing) return <Progress {...props} candidates={candidates} />;
  return comparison && <Grid {...props} comparison={comparison} />;
}

function Progress({ candidates, ...props }: Props & { candidates: AttemptView[] }) {
  const { t } = useTranslation();
  const head = (
    <>
      <th className="w-2/5">{t("candidates.one")}</th>
      <th className="w-2/5">{t("tickets.status")}</th>
      <th>{t("evidence.title")}</th>
    </>
  );
  return (
    <Panel icon={Layers} title={t("candidates.title")} note={t("candidates.working")}>
      <Table label={t("candidates.title")} head={head}>
        {candidates.map((attempt) => (
          <Row key={attempt.id} {...props} {...attempt} agent={attempt.progress.agents.developer?.command}>
            <td className="text-muted text-xs">
              <span className="flex">
                <AttemptState attempt={attempt} />
              </span>
            </td>
            <td>{attempt.evidence && <EvidenceBadge level={attempt.evidence.level} />}</td>
          </Row>
        ))}
      </Table>
    </Panel>
  );
}

function Grid({ comparison, ...props }: Props & { comparison: Comparison }) {
  const { t } = useTranslation();
  const { test_sets, candidates, message, message_i18n } = comparison;
  const namesOf = ({ tests }: ComparedTests) =>
    [
      ...tests.slice(0, MOST_NAMED).map(visible),
      ...(tests.length > MOST_NAMED ? [t("common.andMore", { count: tests.length - MOST_NAMED })] : []),
    ].join("\n");
  const head = (
    <>
      <th>{t("candidates.one")}</th>
      <th>{t("evidence.title")}</th>
      {test_sets.map((set) => (
        <th key={set.of_attempt} title={namesOf(set)} className="cursor-help text-center">
          {set.of_attempt === null ? t("role.challenger") : t("candidates.testsOf", { number: set.of_attempt })}
        </th>
      ))}
      <th className="text-center">
        <TriangleAlert role="img" aria-label={t("evidence.warnings")} className="inline">
          <title>{t("evidence.warnings")}</title>
        </TriangleAlert>
      </th>
      <th className="text-right">{t("candidates.lines")}</th>
      <td />
    </>
  );
  return (
    <Panel icon={Layers} title={t("candidates.title")} note={say(message, message_i18n)}>
      <Table label={t("candidates.title")} head={head}>
        {candidates.map((score) => (
          <Row key={score.attempt_id} {...props} {...score} id={score.attempt_id}>
            <td>
              <EvidenceBadge level={score.evidence} />
            </td>
            {test_sets.map((set, index) => (
              <Tally key={set.of_attempt} tally={score.results[index]} names={namesOf(set)} />
            ))}
            <td className={clsx("text-center text-xs tabular-nums", score.warnings ? "text-warn" : "text-faint")}>
              {t("stats.number", { count: score.warnings })}
            </td>
            <td className="text-right text-muted text-xs tabular-nums">{t("stats.number", { count: score.lines })}</td>
            <td className="text-right">
              <Choice ticket={props.ticket} score={score} />
            </td>
          </Row>
        ))}
      </Table>
      {candidates.some((score) => hasChanged(props.ticket, score)) && (
        <p className="border-t px-3 py-1.5 text-faint text-xs">{t("candidates.changedSince")}</p>
      )}
    </Panel>
  );
}

/** Whether the candidate has another fix now than the one that was compared. */
function hasChanged({ attempts, worktrees }: TicketWithDiff, { attempt_id, commit }: CandidateScore) {
  const attempt = attempts.find(({ id }) => id === attempt_id);
  return worktrees.some(({ id, fix_commit }) => id === attempt?.worktree_id && fix_commit !== commit);
}

type RowProps = Props & { id: string; number: number; agent?: string; children: ReactNode };

function Row({ id, number, agent, shown, onShow, children }: RowProps) {
  const { t } = useTranslation();
  return (
    <tr aria-current={id === shown} className={clsx(id === shown && "bg-accent/8")}>
      <th scope="row" className={clsx("py-1", id === shown && "shadow-[inset_3px_0_var(--accent-ink)]")}>
        <button
          type="button"
          title={t("candidates.show")}
          className="block whitespace-nowrap font-medium text-accent-ink hover:underline"
          onClick={() => onShow(id)}
        >
          {t("candidates.numbered", { number })}
        </button>
        <span title={agent} className="block max-w-32 truncate text-muted text-xs">
          {agent}
        </span>
      </th>
      {children}
    </tr>
  );
}

function Tally({ tally, names }: { tally?: TestTally; names: string }) {
  const { t } = useTranslation();
  const { passed = 0, failed = 0, not_run = 0 } = tally ?? {};
  const [Icon, tone] =
    failed > 0
      ? ([X, "bad"] as const)
      : not_run > 0 || passed === 0
        ? ([Minus, "neutral"] as const)
        : ([Check, "good"] as const);
  const text = t("candidates.tally", { passed, failed, notRun: not_run });
  return (
    <td title={`${text}\n\n${names}`} aria-label={text}>
      <span className={clsx("flex items-center justify-center gap-1 font-medium text-xs tabular-nums", toneText[tone])}>
        <Icon />
        {passed}/{passed + failed + not_run}
      </span>
    </td>
  );
}

function Choice({ ticket, score: { attempt_id, number } }: { ticket: TicketWithDiff; score: CandidateScore }) {
  const { t } = useTranslation();
  if (attempt_id === ticket.chosen_attempt_id)
    return <span className="whitespace-nowrap px-2.5 font-medium">{t("candidates.chosen")}</span>;
  if (!ticket.attempts.find(({ id }) => id === attempt_id)?.actions.includes("choose")) return null;
  return (
    <ActionButton aria-label={t("candidates.chooseNumber", { number })} run={() => commands.chooseAttempt(attempt_id)}>
      {t("candidates.choose")}
    </ActionButton>
  );
}
