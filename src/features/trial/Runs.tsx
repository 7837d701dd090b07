import { CircleCheck, CircleMinus, CircleX } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { TrialRun } from "@/api/bindings";
import { shortCommit } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { formatDuration, formatSpend } from "@/i18n/format";
import { Card } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Table } from "@/ui/Table";
import { EvidenceBadge, StateLabel } from "@/ui/TicketState";
import { toneText } from "@/ui/tone";
import { shownTitle } from "@/ui/visible";
import { AgentName } from "./AgentName";

type Props = { runs: TrialRun[]; hasSeveralAgents: boolean; onOpen: (run: TrialRun) => void };

/** Each agent on each commit, with the grade beside Orchai's own verdict. */
export function Runs({ runs, hasSeveralAgents, onOpen }: Props) {
  const { t } = useTranslation();
  const head = (
    <>
      <th className="w-full">{t("trial.pastFix")}</th>
      {hasSeveralAgents && <th>{t("agent.title")}</th>}
      <th>{t("trial.orchaiSaid")}</th>
      <th>{t("trial.grade")}</th>
      <th className="text-right">{t("trial.costAndTime")}</th>
    </>
  );
  return (
    <Card>
      <Table label={t("trial.runs")} head={head}>
        {runs.map((run) => (
          <tr key={run.ticket_id}>
            <th scope="row" className="min-w-48 max-w-0 py-1.5">
              <button
                type="button"
                title={t("trial.openRun")}
                className="block max-w-full truncate text-left hover:underline"
                onClick={() => onOpen(run)}
              >
                <code className="mr-1 text-faint text-xs">{shortCommit(run.commit)}</code> {shownTitle(run.title)}
              </button>
              {run.detail && !run.solved && (
                <p title={say(run.detail, run.detail_i18n)} className="line-clamp-2 text-faint text-xs wrap-anywhere">
                  <Sentence text={say(run.detail, run.detail_i18n)} />
                </p>
              )}
            </th>
            {hasSeveralAgents && (
              <td className="text-muted">
                <AgentName agent={run.agent} />
              </td>
            )}
            <td>{run.evidence && <EvidenceBadge level={run.evidence} />}</td>
            <td className="text-xs">
              <Grade run={run} />
            </td>
            <td className="whitespace-nowrap text-right text-muted text-xs tabular-nums">
              {run.secs ? `${formatSpend(run.spend)} · ${formatDuration(run.secs * 1000)}` : null}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

const looks = {
  solved: [CircleCheck, "good"],
  unsolved: [CircleX, "bad"],
  ungraded: [CircleMinus, "neutral"],
} as const;

function Grade({ run: { status, solved } }: { run: TrialRun }) {
  const { t } = useTranslation();
  if (solved === null && status !== "Done" && status !== "Error") return <StateLabel state={status} />;
  const grade = solved === null ? "ungraded" : solved ? "solved" : "unsolved";
  const [Icon, tone] = looks[grade];
  return (
    <span className="flex items-center gap-1.5 whitespace-nowrap">
      <Icon className={toneText[tone]} />
      {t(`trial.grades.${grade}`)}
    </span>
  );
}
