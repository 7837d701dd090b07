// How a sweep's result looks, wherever it is shown.
import clsx from "clsx";
import { CircleAlert, CirclePause, CircleX, GitCommitHorizontal, LoaderCircle, type LucideIcon } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Reproduction, SweepView } from "@/api/bindings";
import { isOpen, isRunning, reference, shortCommit } from "@/api/ticket";
import { reproductionLooks } from "./TicketState";
import { type Tone, toneText } from "./tone";

export type SweepResult = Reproduction | "running" | "passes" | "over_budget" | "held" | "failed" | "cancelled";

export function resultOf(sweep: SweepView): SweepResult {
  const { status, finding } = sweep;
  if (isOpen(sweep)) return "running";
  if (status === "NeedsInput") return "held";
  if (status === "Error") return "failed";
  if (finding) return finding.passes_since ? "passes" : finding.reproduction;
  return status === "Cancelled" ? "cancelled" : "over_budget";
}

export const sweepLooks: Record<SweepResult, [LucideIcon, Tone]> = {
  ...reproductionLooks,
  running: [LoaderCircle, "accent"],
  passes: [GitCommitHorizontal, "accent"],
  over_budget: [CirclePause, "neutral"],
  held: [CirclePause, "warn"],
  failed: [CircleAlert, "bad"],
  cancelled: [CircleX, "neutral"],
};

export function SweepState({ sweep }: { sweep: SweepView }) {
  const { t } = useTranslation();
  const result = resultOf(sweep);
  const [Icon, tone] = sweepLooks[result];
  const { same_as, passes_since } = sweep.finding ?? {};
  const label =
    (result === "running" && !isRunning(sweep) && t("state.Pending")) ||
    (result === "same_failure" && same_as && t("sweep.sameAs", { name: reference(same_as) })) ||
    (result === "passes" && passes_since && t("sweep.passesSince", { commit: shortCommit(passes_since.commit) })) ||
    t(`sweep.result.${result}`);
  return (
    <span title={label} className="flex min-w-0 items-center gap-1.5">
      <Icon className={clsx(toneText[tone], isRunning(sweep) && "motion-safe:animate-spin")} />
      <span className="truncate">{label}</span>
    </span>
  );
}
