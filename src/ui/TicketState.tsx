// How a ticket's state and its evidence look, wherever they are shown.
import clsx from "clsx";
import {
  Ban,
  Bug,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CircleX,
  Copy,
  GitMerge,
  GitPullRequest,
  LoaderCircle,
  type LucideIcon,
  SearchX,
  Shield,
  ShieldCheck,
  ShieldQuestion,
  ShieldX,
  UsersRound,
} from "lucide-react";
import { useTranslation } from "react-i18next";
import type { AttemptView, EvidenceLevel, Outcome, Reproduction, Ticket, TicketStatus, Wait } from "@/api/bindings";
import { runningStatuses } from "@/api/ticket";
import { type Tone, toneFill, toneText } from "./tone";

type State = TicketStatus | Outcome | Reproduction | "needs_work" | "skipped" | "not_swept";

function stateOf({ status, outcome, evidence, parent_id, reproduction }: Ticket): State {
  if (status !== "Done" || outcome === null) return status;
  if (outcome === "investigated") return reproduction ?? "not_swept";
  if (outcome === "fix_ready" && evidence === "checks_fail") return "needs_work";
  return outcome === "discarded" && parent_id !== null ? "skipped" : outcome;
}

export const reproductionLooks: Record<Reproduction, [LucideIcon, Tone]> = {
  reproduces: [Bug, "bad"],
  same_failure: [Copy, "bad"],
  need_info: [CircleHelp, "warn"],
  // Never green, and never a tick: the bug may still be there.
  not_reproduced: [SearchX, "neutral"],
};

const stateLooks: Record<State, [LucideIcon, Tone]> = {
  ...reproductionLooks,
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
  investigated: [CircleMinus, "neutral"],
  not_swept: [CirclePause, "neutral"],
  skipped: [Ban, "neutral"],
  discarded: [Ban, "neutral"],
};

export function TicketState({ ticket, waitsFor }: { ticket: Ticket; waitsFor?: Wait | null }) {
  return <StateLabel state={stateOf(ticket)} waitsFor={waitsFor} />;
}

export function AttemptState({ attempt: { status, outcome, evidence } }: { attempt: AttemptView }) {
  const needsWork = outcome === "fix_ready" && evidence?.level === "checks_fail";
  return <StateLabel state={needsWork ? "needs_work" : (outcome ?? status)} />;
}

export function StateLabel({ state, waitsFor }: { state: State; waitsFor?: Wait | null }) {
  const { t } = useTranslation();
  const isRunning = runningStatuses.some((status) => status === state);
  const [Icon, tone] = stateLooks[state];
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <Icon className={clsx(toneText[tone], isRunning && "motion-safe:animate-spin")} />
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
