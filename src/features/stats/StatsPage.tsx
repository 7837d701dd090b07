import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChartBar, Download } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project, type Share, type Stats, type Tally } from "@/api/bindings";
import { queries } from "@/api/queries";
import { formatDollars, formatDuration, formatSpend } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { Empty, Loaded } from "@/ui/Loaded";
import { Card, Page } from "@/ui/Page";
import { Segmented } from "@/ui/Segmented";
import { saveAs } from "@/ui/save";
import { type Bar, BarChart } from "./BarChart";
import { Trends } from "./Trends";

const DAYS = [7, 30, 90];

type Labels = Map<string, string>;

export function StatsPage({ project }: { project: Project }) {
  const { t } = useTranslation();
  const [since, setSince] = useState("30d");
  const period = { since: since === "all" ? null : since, until: null };
  const stats = useQuery({ ...queries.stats(project.id, period), placeholderData: keepPreviousData });
  return (
    <Page
      title={t("stats.title")}
      description={t("stats.description")}
      actions={
        <>
          <Segmented
            label={t("stats.period")}
            choices={[
              ...DAYS.map((count) => ({ value: `${count}d`, label: t("stats.days", { count }) })),
              { value: "all", label: t("stats.allTime") },
            ]}
            value={since}
            onChange={setSince}
          />
          <ActionButton
            icon={Download}
            run={() => saveAs("orchai-stats.csv", commands.exportStats(project.id, period))}
          >
            {t("stats.export")}
          </ActionButton>
        </>
      }
    >
      <Loaded query={stats}>
        {(loaded) =>
          loaded.tickets > 0 ? (
            <Figures stats={loaded} />
          ) : (
            <Card>
              <Empty icon={ChartBar} title={t("stats.empty")} text={t("stats.emptyHint")} />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

function Figures({ stats }: { stats: Stats }) {
  const { t } = useTranslation();
  const { spend, cost_per_applied_fix_usd: perFix } = stats;
  const time = (secs: number | null) => (secs === null ? t("stats.noFix") : formatDuration(secs * 1000));
  const cost =
    perFix !== null && spend.unknown_runs > 0
      ? t("stats.atLeast", { cost: formatDollars(perFix) })
      : formatDollars(perFix);
  const figures = [
    [t("nav.tickets"), t("stats.number", { count: stats.tickets })],
    [t("stats.applied"), t("stats.number", { count: stats.applied })],
    [t("stats.spent"), formatSpend(spend)],
    [t("stats.perFix"), stats.applied === 0 ? t("stats.noFix") : cost],
    [t("stats.median"), time(stats.median_secs_to_fix)],
    [t("stats.slow"), time(stats.slow_secs_to_fix)],
  ];
  // An unfinished ticket is counted under its status, which comes in snake case.
  const states = new Map(
    Object.entries(t("state", { returnObjects: true })).map(([state, label]) => [
      state.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase(),
      label,
    ]),
  );
  const levels = new Map(Object.entries(t("evidence.level", { returnObjects: true })));
  const tallies = (list: Tally[], labels: Labels): Bar[] =>
    list.map(({ name, tickets }) => ({
      label: labels.get(name) ?? name,
      share: tickets / Math.max(...list.map((one) => one.tickets)),
      text: t("stats.number", { count: tickets }),
    }));
  const shares = (list: Share[], labels: Labels = new Map()): Bar[] =>
    list.map(({ name, fixes, applied }) => ({
      label: labels.get(name) ?? name,
      share: applied / fixes,
      text: t("stats.share", { applied, fixes }),
    }));
  return (
    <>
      <dl className="grid grid-cols-3 gap-px overflow-clip rounded-lg border bg-line">
        {figures.map(([label, value]) => (
          <div key={label} className="bg-surface px-4 py-3">
            <dt className="text-faint text-xs">{label}</dt>
            <dd className="font-semibold text-lg tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <div className="grid grid-cols-2 gap-6">
        <Trends trend={stats.trend} />
        <BarChart title={t("stats.outcomes")} bars={tallies(stats.outcomes, states)} />
        <BarChart title={t("stats.byEvidence")} bars={shares(stats.by_evidence, levels)} />
        <BarChart
          title={t("stats.reasons")}
          bars={tallies(stats.discard_reasons, new Map([["", t("stats.noReason")]]))}
        />
        <BarChart title={t("stats.byAgent")} bars={shares(stats.by_agent)} />
      </div>
    </>
  );
}
