import { useTranslation } from "react-i18next";
import type { Trend, TrendPoint } from "@/api/bindings";
import { formatDay, formatDollars, formatSpend } from "@/i18n/format";
import { Card, Section } from "@/ui/Page";

type Series = {
  label: string;
  colour: string;
  amountOf: (point: TrendPoint) => number;
  textOf: (point: TrendPoint) => string;
};

/** How the tickets and their cost changed over the period. */
export function Trends({ trend }: { trend: Trend }) {
  const { t } = useTranslation();
  const number = (count: number) => t("stats.number", { count });
  const counted = (key: "tickets" | "proven" | "applied", colour: string): Series => ({
    label: t(`stats.series.${key}`),
    colour,
    amountOf: (point) => point[key],
    textOf: (point) => number(point[key]),
  });
  const spent: Series = {
    label: t("stats.spent"),
    colour: "bg-accent",
    amountOf: ({ spend }) => spend.cost_usd ?? 0,
    textOf: ({ spend }) => formatSpend(spend),
  };
  const tickets = [counted("tickets", "bg-line-strong"), counted("proven", "bg-accent"), counted("applied", "bg-good")];
  return (
    <>
      <Columns title={t(`stats.ticketsPer.${trend.unit}`)} points={trend.points} series={tickets} format={number} />
      <Columns
        title={t(`stats.spentPer.${trend.unit}`)}
        points={trend.points}
        series={[spent]}
        format={formatDollars}
      />
    </>
  );
}

type ColumnsProps = { title: string; points: TrendPoint[]; series: Series[]; format: (amount: number) => string };

function Columns({ title, points, series, format }: ColumnsProps) {
  const highest = Math.max(0, ...points.flatMap((point) => series.map(({ amountOf }) => amountOf(point))));
  const ends = new Set([points[0], points.at(-1)].flatMap((point) => (point ? formatDay(point.start) : [])));
  return (
    <Section title={title}>
      <Card className="p-3 text-faint text-xs">
        <div className="mb-1 flex gap-3">
          <span className="flex-1 tabular-nums">{format(highest)}</span>
          {series.map(({ label, colour }) => (
            <span key={label} className="flex items-center gap-1">
              <span className={`size-2 rounded-xs ${colour}`} />
              {label}
            </span>
          ))}
        </div>
        <div className="flex h-28 gap-px border-y">
          {points.map((point) => {
            const text = [
              formatDay(point.start),
              ...series.map(({ label, textOf }) => `${label} ${textOf(point)}`),
            ].join(" · ");
            return (
              <div
                key={point.start}
                role="img"
                aria-label={text}
                title={text}
                className="flex min-w-0 flex-1 items-end justify-center hover:bg-hover"
              >
                {series.map(({ label, colour, amountOf }) => (
                  <span
                    key={label}
                    className={`max-w-6 flex-1 rounded-t-xs ${colour}`}
                    style={{ height: `${(amountOf(point) / (highest || 1)) * 100}%` }}
                  />
                ))}
              </div>
            );
          })}
        </div>
        <div className="mt-1 flex justify-between">
          {[...ends].map((day) => (
            <span key={day}>{day}</span>
          ))}
        </div>
      </Card>
    </Section>
  );
}
