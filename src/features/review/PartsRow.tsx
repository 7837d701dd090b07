import { Puzzle, ShieldAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { Evidence, FixPart } from "@/api/bindings";
import { PanelRow } from "@/ui/Panel";
import { paths } from "@/ui/paths";
import { visible } from "@/ui/visible";
import { unprovenParts } from "./fix";

/** Which parts of the fix the proof speaks for. Those that it doesn't are links to the diff. */
export function PartsRow({ evidence }: { evidence: Evidence }) {
  const { t } = useTranslation();
  const { parts = [], parts_budget_secs: budget = null } = evidence;
  if (budget === null || parts.length === 0) return null;
  const unproven = unprovenParts(evidence);
  const untried = parts.filter(({ result }) => result === "not_tried");
  const hasUnproven = unproven.length > 0;
  const count = hasUnproven ? unproven.length : parts.length - untried.length;
  return (
    <PanelRow
      icon={hasUnproven ? ShieldAlert : Puzzle}
      iconClassName={hasUnproven ? "text-warn" : undefined}
      title={t(hasUnproven ? "parts.unproven" : "parts.needed")}
      count={t("pager.place", { place: count, total: parts.length })}
      hint={
        untried.length > 0
          ? t("parts.notTried", { count: untried.length })
          : t(hasUnproven ? "parts.readFirst" : "parts.neededHint")
      }
      defaultOpen={hasUnproven}
    >
      <Places label={t("parts.unproven")} parts={unproven} />
      <p className="text-faint text-xs">
        {t("parts.method", { seconds: budget })} {untried.length > 0 && t("parts.outOfTime", { count: untried.length })}
      </p>
      <Places label={t("parts.notTried", { count: untried.length })} parts={untried} />
    </PanelRow>
  );
}

function Places({ label, parts }: { label: string; parts: FixPart[] }) {
  if (parts.length === 0) return null;
  return (
    <ul aria-label={label} className="max-h-40 overflow-y-auto">
      {parts.map(({ path, line, lines }) => (
        <li key={`${path} ${line}`} className="truncate">
          <Link to={paths.file(path, line ?? undefined)} className="font-mono text-accent-ink text-xs hover:underline">
            {visible(path)}
            {line !== null && `:${line}`}
            {line !== null && lines > 1 && `-${line + lines - 1}`}
          </Link>
        </li>
      ))}
    </ul>
  );
}
