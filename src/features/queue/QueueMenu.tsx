// The state of the queue, which every view shows: whether it runs, why not, and what today has cost.

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { TFunction } from "i18next";
import { Pause as PauseIcon, Play } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type Pause, type Project, type QueueStatus } from "@/api/bindings";
import { errorText, toError } from "@/api/error";
import { queries } from "@/api/queries";
import { reference, waitOf } from "@/api/ticket";
import { isWorkerError } from "@/api/workers";
import { formatDollars, formatMoment, formatSpend } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { useAction } from "@/ui/action";
import { Banner } from "@/ui/Banner";
import { Button, LinkButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { ClosesPopover, Popover } from "@/ui/Popover";
import { paths } from "@/ui/paths";
import { TicketState } from "@/ui/TicketState";
import { type Tone, toneText } from "@/ui/tone";
import { shownTitle } from "@/ui/visible";
import { WorkersLink } from "@/ui/WorkersLink";

const MOST_SHOWN = 8;

const endsOnResume = ({ reason }: Pause) => reason === "user" || reason === "blocked" || reason === "repeated_failure";

/** The counts include work that has no row in the queue's list, such as a search for a culprit. */
function countsOf({ running, pending_count, unlisted_running = 0, unlisted_pending = 0 }: QueueStatus) {
  return {
    running: running.length + unlisted_running,
    pending: pending_count + unlisted_pending,
    unlisted: unlisted_running + unlisted_pending,
  };
}

function state(t: TFunction, queue: QueueStatus): [string, Tone] {
  const { pauses, waits, engine_running } = queue;
  const { running, pending } = countsOf(queue);
  if (pauses.some(endsOnResume)) return [t("queue.paused"), "warn"];
  if (running > 0) return [t("queue.running", { count: running }), "accent"];
  if (pauses.length > 0) return [t("queue.held"), "warn"];
  if (pending === 0) return [t("queue.idle"), "neutral"];
  if (!engine_running) return [t("queue.noEngine"), "neutral"];
  return [t(waits.length === pending ? "queue.waiting" : "queue.starting"), "neutral"];
}

function reason(t: TFunction, pause: Pause): string {
  switch (pause.reason) {
    case "user":
      return t("queue.pause.user");
    // The engine stores this name for any forge.
    case "github":
      return t("queue.pause.forge", { error: errorText(pause.error) });
    case "blocked":
    case "team":
    case "repeated_failure":
      return t(`queue.pause.${pause.reason}`, { error: errorText(pause.error) });
    // Several workers can be down at once, so each banner is short. The hint is in the list of workers.
    case "worker":
      return t("queue.pause.worker", { error: toError(pause.error).message });
    case "usage_limit":
      return t("queue.pause.usage_limit", { agent: pause.agent, until: formatMoment(pause.until) });
    case "daily_cap":
      return t("queue.pause.daily_cap", { cap: formatDollars(pause.cap_usd) });
    case "awaiting_review":
      return t("queue.pause.awaiting_review", { count: pause.cap });
  }
}

/** Names the fallback agents that work in place of one at its usage limit, each with its projects. */
function takeovers(t: TFunction, agent: string, pauses: Pause[], projects: Project[]): string[] {
  const isAtLimit = (command: string) =>
    pauses.some((pause) => pause.reason === "usage_limit" && pause.agent === command);
  const byFallback = new Map<string, string[]>();
  for (const { name, settings } of projects) {
    const fallback = settings.fallback_agent?.command;
    if (fallback && settings.agent.command === agent && !isAtLimit(fallback))
      byFallback.set(fallback, [...(byFallback.get(fallback) ?? []), name]);
  }
  return [...byFallback].map(([agent, projects]) => t("queue.pause.fallback", { agent, projects }));
}

export function QueueMenu() {
  const { t } = useTranslation();
  const queue = useQuery(queries.queue()).data;
  const { mutate: run } = useAction((command: () => Promise<unknown>) => command());
  useCommands(t("keys.general"), [
    queue?.pauses.some(endsOnResume)
      ? { label: t("queue.resume"), icon: Play, run: () => run(commands.resumeQueue) }
      : { label: t("queue.pauseAction"), icon: PauseIcon, run: () => run(commands.pauseQueue) },
  ]);
  if (!queue) return null;
  const [label, tone] = state(t, queue);
  const { pending, unlisted } = countsOf(queue);
  const tickets = [...queue.running, ...queue.pending].slice(0, MOST_SHOWN);
  const more = queue.running.length + queue.pending_count - tickets.length;
  return (
    <Popover
      title={t("queue.title")}
      trigger={
        <Button variant="ghost" className="text-xs">
          <span className="sr-only">{t("queue.title")}</span>
          <span
            className={clsx("size-2 rounded-full bg-current", tone === "neutral" ? "opacity-50" : toneText[tone])}
          />
          {label}
          {pending > 0 && <span className="font-normal">{t("queue.queued", { count: pending })}</span>}
          <span className="ml-1 border-l pl-2.5 font-normal text-faint">
            {t("queue.today", { spend: formatSpend(queue.spend_today) })}
          </span>
        </Button>
      }
      action={
        queue.pauses.some(endsOnResume) ? (
          <ResumeButton />
        ) : (
          <ActionButton icon={PauseIcon} run={commands.pauseQueue}>
            {t("queue.pauseAction")}
          </ActionButton>
        )
      }
    >
      {tickets.length + unlisted === 0 && <p className="px-3 py-4 text-muted">{t("queue.emptyHint")}</p>}
      <ul className="p-1 empty:hidden">
        {tickets.map((ticket) => (
          <li key={ticket.id}>
            <ClosesPopover>
              <Link
                to={paths.ticket(ticket.project_id, ticket.id)}
                className="flex h-8 items-center gap-2 rounded px-2 hover:bg-hover"
              >
                <span className="text-faint tabular-nums">{reference(ticket)}</span>
                <span className="flex-1 truncate">{shownTitle(ticket.title)}</span>
                <span className="flex text-muted text-xs">
                  <TicketState ticket={ticket} waitsFor={waitOf(ticket, queue)} />
                </span>
              </Link>
            </ClosesPopover>
          </li>
        ))}
      </ul>
      {more > 0 && <p className="border-t px-3 py-1.5 text-faint text-xs">{t("common.andMore", { count: more })}</p>}
      {unlisted > 0 && (
        <p className={clsx("px-3 py-2.5 text-muted", tickets.length > 0 && "border-t")}>
          {t("queue.unlisted", { count: unlisted })}
        </p>
      )}
    </Popover>
  );
}

function ResumeButton() {
  const { t } = useTranslation();
  return (
    <ActionButton icon={Play} run={commands.resumeQueue}>
      {t("queue.resume")}
    </ActionButton>
  );
}

export function PauseBanner() {
  const { t } = useTranslation();
  const queue = useQuery(queries.queue());
  const projects = useQuery(queries.projects()).data ?? [];
  if (queue.error) return <Banner icon={PauseIcon} text={errorText(queue.error)} />;
  return queue.data?.pauses.map((pause, _, pauses) => {
    const fallbacks = pause.reason === "usage_limit" ? takeovers(t, pause.agent, pauses, projects) : [];
    const text = [reason(t, pause), ...fallbacks].join(" ");
    const isAboutWorker = pause.reason === "worker" || ("error" in pause && isWorkerError(pause.error));
    return (
      <Banner key={text} icon={PauseIcon} text={text}>
        {isAboutWorker && <WorkersLink />}
        {pause.reason === "blocked" && !isAboutWorker && <LinkButton to={paths.doctor}>{t("doctor.open")}</LinkButton>}
        {(pause.reason === "daily_cap" || pause.reason === "awaiting_review") && (
          <LinkButton to={paths.settings}>{t("limits.change")}</LinkButton>
        )}
        {endsOnResume(pause) && <ResumeButton />}
      </Banner>
    );
  });
}
