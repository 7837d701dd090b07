import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import type { TFunction } from "i18next";
import { ArrowUpToLine } from "lucide-react";
import { memo } from "react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate } from "react-router";
import { commands, type Ticket, type Wait } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isQueued, isSnoozed, reference, waitOf } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { formatMoment } from "@/i18n/format";
import { useAction } from "@/ui/action";
import { IconButton } from "@/ui/Button";
import { Tick } from "@/ui/Field";
import { LineCounts } from "@/ui/LineCounts";
import { PriorityLabel } from "@/ui/Priority";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { EvidenceBadge, TicketState } from "@/ui/TicketState";
import { Time } from "@/ui/Time";
import { TableRow } from "@/ui/VirtualTable";
import { shownTitle } from "@/ui/visible";

type Props = {
  ticket: Ticket;
  /** A narrow list leaves out the columns that matter least. */
  isWide: boolean;
  /** The name of its project, in a list of several. */
  project?: string;
  isSelected?: boolean;
  isCurrent?: boolean;
  /** With it, the row has a checkbox. */
  onToggle?: (ticket: Ticket) => void;
  /** Called when it gets the focus or a click. */
  onPoint?: (ticket: Ticket) => void;
};

export const TicketRow = memo(Row);

function Row({ ticket, isWide, project, isSelected = false, isCurrent, onToggle, onPoint }: Props) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const isWaiting = ticket.status === "Waiting";
  const queue = useQuery({ ...queries.queue(), enabled: isWaiting, subscribed: isWaiting }).data;
  const address = paths.ticket(ticket.project_id, ticket.id);
  const detail = detailOf(t, ticket, waitOf(ticket, queue));
  const point = () => onPoint?.(ticket);
  const mark = markOf(ticket);
  const badge = ticket.evidence && <EvidenceBadge level={ticket.evidence} />;

  return (
    <TableRow isCurrent={isCurrent} onOpen={() => navigate(address)} onFocus={point} onClickCapture={point}>
      {onToggle && (
        <td>
          <Tick
            aria-label={t("tickets.select", { name: reference(ticket) })}
            className="ml-3"
            value={isSelected}
            onChange={() => onToggle(ticket)}
          />
        </td>
      )}
      <td title={reference(ticket)} className="truncate text-faint text-xs tabular-nums">
        <span className="inline-block w-6 text-center">
          {ticket.unread && (
            <span
              role="img"
              aria-label={t("tickets.order.unread")}
              className="inline-block size-2 rounded-full bg-accent-ink"
            />
          )}
        </span>
        {reference(ticket)}
      </td>
      <td className="truncate pr-3">
        {project && <span className="mr-2 rounded bg-hover px-1.5 py-px text-muted text-xs">{project}</span>}
        {mark && (
          <span className="mr-2 rounded border border-warn/40 px-1.5 py-px text-warn text-xs">
            {t(`live.mark.${mark}`)}
          </span>
        )}
        <Link data-row to={address} className={clsx("outline-none", ticket.unread ? "font-semibold" : "font-normal")}>
          {shownTitle(ticket.title)}
        </Link>
        {detail && (
          <span className="ml-2 text-faint">
            <Sentence text={detail} />
          </span>
        )}
      </td>
      <td className="pr-1">
        <PriorityLabel {...ticket} />
      </td>
      <td title={ticket.assignees.join(", ")} className="truncate pr-2 text-muted text-xs">
        {isWide ? ticket.assignees.join(", ") : <Initials names={ticket.assignees} />}
      </td>
      <td className="overflow-hidden">{ticket.diff_size && <LineCounts {...ticket.diff_size} />}</td>
      {isWide && (
        <td>
          <div className="flex">{badge}</div>
        </td>
      )}
      <td>
        <div className="flex items-center justify-between text-muted text-xs">
          {(!isWide && ticket.outcome === "fix_ready" && badge) || <TicketState ticket={ticket} />}
          {isQueued(ticket) && <ToFront id={ticket.id} />}
        </div>
      </td>
      {isWide && (
        <td className="whitespace-nowrap pr-3 text-right text-faint text-xs">
          <Time at={ticket.processed_at ?? ticket.detected_at} />
        </td>
      )}
    </TableRow>
  );
}

/** The initials of the first person. */
function Initials({ names }: { names: string[] }) {
  const initials = names[0]
    ?.match(/(?<=^|\s)\p{L}/gu)
    ?.slice(0, 2)
    .join("");
  return (
    names.length > 0 && (
      <span
        role="img"
        aria-label={names.join(", ")}
        className="grid size-5.5 place-items-center rounded-full bg-line font-medium text-[10px] text-ink uppercase"
      >
        {initials}
      </span>
    )
  );
}

function ToFront({ id }: { id: string }) {
  const { t } = useTranslation();
  const move = useAction(() => commands.moveTicketToFront(id));
  return (
    <IconButton
      className="opacity-0 focus-visible:opacity-100 group-hover:opacity-100"
      label={t("ticket.toFront")}
      icon={ArrowUpToLine}
      busy={move.isPending}
      onClick={() => move.mutate()}
    />
  );
}

/** The words after the title: why the ticket has stopped, or what it waits for. */
function detailOf(t: TFunction, ticket: Ticket, waitsFor?: Wait) {
  const { error, question, summary, snoozed_until, tracking } = ticket;
  if (snoozed_until && isSnoozed(ticket)) return t("snooze.until", { until: formatMoment(snoozed_until) });
  if (error) return say(error.message, error.message_i18n);
  if (summary && (question === "need_info" || ticket.inbox === "no_change")) return summary;
  if (tracking.claim?.mine === false) return tracking.claim.name;
  return waitsFor ? t(`wait.${waitsFor}`) : question && t(`question.${question}.title`);
}

function markOf({ status, outcome, conflicts_with_base, tracking: { departure, stale } }: Ticket) {
  if (status === "Done" && outcome !== "fix_ready") return false;
  return departure ?? (conflicts_with_base ? "conflict" : stale && "stale");
}
