// How a ticket's state and its evidence look, wherever they are shown.
import clsx from "clsx";
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleX,
  GitMerge,
  GitPullRequest,
  LoaderCircle,
  type LucideIcon,
  Shield,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
  UsersRound,
} from "lucide-react";
import { useTranslation } from "react-i18next";
import type { EvidenceLevel, Outcome, Ticket, TicketStatus, Wait } from "@/api/bindings";
import { isRunning } from "@/api/ticket";
import { type Tone, toneFill, toneText } from "./tone";

type State = TicketStatus | Outcome | "needs_work" | "skipped";

function stateOf({ status, outcome, evidence, parent_id }: Ticket): State {
  if (status !== "Done" || outcome === null) return status;
  if (outcome === "fix_ready" && evidence === "checks_fail") return "needs_work";
  return outcome === "discarded" && parent_id !== null ? "skipped" : outcome;
}

const stateLooks: Record<State, [LucideIcon, Tone]> = {
  Pending: [CircleDashed, "neutral"],
  Waiting: [CirclePause, "neutral"],
  Analyzing: [LoaderCircle, "accent"],
  Planning: [LoaderCircle, "accent"],
  Developing: [LoaderCircle, "accent"],
  Checking: [LoaderCircle, "accent"],
  Reviewing: [LoaderCircle, "accent"],
  NeedsInput: [CircleHelp, "warn"],
  Done: [CircleCheck, "good"],
  Error: [CircleAlert, "bad"],
  Cancelled: [CircleX, "neutral"],
  fix_ready: [CircleDot, "accent"],
  needs_work: [CircleDot, "warn"],
  no_change: [CircleMinus, "neutral"],
  applied: [GitMerge, "good"],
  merged: [GitMerge, "good"],
  pull_request: [GitPullRequest, "accent"],
  taken_elsewhere: [UsersRound, "neutral"],
  skipped: [Ban, "neutral"],
  discarded: [Ban, "neutral"],
};

export function TicketState({ ticket, waitsFor }: { ticket: Ticket; waitsFor?: Wait | null }) {
  const { t } = useTranslation();
  const state = stateOf(ticket);
  const [Icon, tone] = stateLooks[state];
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <Icon className={clsx(toneText[tone], isRunning(ticket) && "motion-safe:animate-spin")} />
      {waitsFor ? t(`wait.${waitsFor}`) : t(`state.${state}`)}
    </span>
  );
}

export const evidenceLooks: Record<EvidenceLevel, [LucideIcon, Tone]> = {
  proven: [ShieldCheck, "good"],
  checks_pass: [Shield, "warn"],
  checks_fail: [ShieldX, "bad"],
  unchecked: [ShieldQuestion, "neutral"],
};

export function EvidenceBadge({ level }: { level: EvidenceLevel }) {
  const { t } = useTranslation();
  const [Icon, tone] = evidenceLooks[level];
  return (
    <span
      className={clsx(
        "inline-flex h-5 items-center gap-1 whitespace-nowrap rounded-full border px-1.5 font-medium text-xs",
        toneFill[tone],
        toneText[tone],
      )}
    >
      <Icon className="size-3" />
      {t(`evidence.level.${level}`)}
    </span>
  );
}
