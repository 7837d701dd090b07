import { useTranslation } from "react-i18next";
import type { AgentScore, Proportion } from "@/api/bindings";
import { formatDuration, formatPercent, formatSpend } from "@/i18n/format";
import { Card } from "@/ui/Page";
import { Table } from "@/ui/Table";
import { AgentName } from "./AgentName";

const shares = ["solved", "proven_and_solved", "agreement"] as const;

/** How each agent did, and how far Orchai's own verdict on its fixes could be trusted. */
export function Scores({ scores }: { scores: AgentScore[] }) {
  const { t } = useTranslation();
  const head = (
    <>
      <th className="py-1.5 align-top">{t("agent.title")}</th>
      {shares.map((name) => (
        <th key={name} className="w-[23%] py-1.5 align-top">
          <span className="block whitespace-normal text-ink">{t(`trial.share.${name}.title`)}</span>{" "}
          <span className="block whitespace-normal font-normal">{t(`trial.share.${name}.hint`)}</span>
        </th>
      ))}
      <th className="py-1.5 text-right align-top">{t("trial.costAndTime")}</th>
    </>
  );
  return (
    <Card>
      <Table label={t("trial.scores")} head={head}>
        {scores.map((score) => (
          <tr key={score.agent}>
            <th scope="row">
              <AgentName agent={score.agent} />
            </th>
            {shares.map((name) => (
              <td key={name} className="py-2">
                <Share share={score[name]} />
              </td>
            ))}
            <td className="text-right text-muted text-xs tabular-nums">
              <p>{formatSpend(score.spend)}</p>
              {score.secs !== null && <p>{t("trial.perRun", { time: formatDuration(score.secs * 1000) })}</p>}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

/** A share, over a line from 0 to 100% on which its 95% range is drawn. */
function Share({ share: { count, total, ...range } }: { share: Proportion }) {
  const { t } = useTranslation();
  if (total === 0) return <span className="text-faint text-xs">{t("trial.noShare")}</span>;
  const [low, high] = [range.low ?? 0, range.high ?? 1];
  return (
    <div className="max-w-44 tabular-nums">
      <p className="whitespace-nowrap">
        <span className="mr-1 font-semibold text-lg">{formatPercent(count / total)}</span>{" "}
        <span className="text-muted">{t("pager.place", { place: count, total })}</span>
      </p>
      <div aria-hidden className="relative my-1 h-1.5 rounded-full bg-line">
        <span
          className="absolute inset-y-0 rounded-full bg-accent/45"
          style={{ left: `${low * 100}%`, right: `${(1 - high) * 100}%` }}
        />
        <span
          className="absolute -inset-y-0.5 w-0.75 -translate-x-1/2 rounded-full bg-accent-ink"
          style={{ left: `${(count / total) * 100}%` }}
        />
      </div>
      <p className="text-faint text-xs">{t("trial.range", { low: formatPercent(low), high: formatPercent(high) })}</p>
    </div>
  );
}
