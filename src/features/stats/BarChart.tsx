import { useTranslation } from "react-i18next";
import { Card, Section } from "@/ui/Page";

/** `share` is the bar's length, from 0 to 1. */
export type Bar = { label: string; share: number; text: string };

export function BarChart({ title, bars }: { title: string; bars: Bar[] }) {
  const { t } = useTranslation();
  return (
    <Section title={title}>
      <Card className="grow p-3">
        {bars.length === 0 && <p className="text-faint">{t("stats.nothing")}</p>}
        <ul className="grid grid-cols-[fit-content(45%)_1fr_auto] gap-x-3 gap-y-1.5">
          {bars.map(({ label, share, text }) => (
            <li key={label} className="col-span-3 grid grid-cols-subgrid items-center">
              <span className="truncate" title={label}>
                {label}
              </span>
              <span className="h-2 rounded-full bg-hover">
                <span className="block h-full rounded-full bg-accent" style={{ width: `${share * 100}%` }} />
              </span>
              <span className="text-right text-muted text-xs tabular-nums">{text}</span>
            </li>
          ))}
        </ul>
      </Card>
    </Section>
  );
}
