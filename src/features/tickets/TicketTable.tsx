import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ArrowUpToLine } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type Ticket, type TicketOrder, type Wait } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isQueued, reference, waitOf } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { useAction } from "@/ui/action";
import { IconButton } from "@/ui/Button";
import type { Value } from "@/ui/Field";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { EvidenceBadge, TicketState } from "@/ui/TicketState";
import { Time } from "@/ui/Time";
import { shownTitle } from "@/ui/visible";

type Sorting = { order: TicketOrder; reversed: boolean };

type Props = {
  label: string;
  tickets: Ticket[];
  withProject?: boolean;
  /** With these the table has a header, and can be sorted and picked from. */
  sorting?: Value<Sorting>;
  selection?: Value<string[]>;
};

const columns = [
  ["newest", "tickets.id"],
  ["title", "tickets.title"],
  ["evidence", "evidence.title"],
  ["status", "tickets.status"],
  ["last_processed", "tickets.date"],
] as const;

export function TicketTable({ label, tickets, withProject, sorting, selection }: Props) {
  const { t } = useTranslation();
  const projects = useQuery(queries.projects()).data;
  const waiting = tickets.some(({ status }) => status === "Waiting");
  const queue = useQuery({ ...queries.queue(), enabled: waiting, subscribed: waiting }).data;
  const named = withProject && projects && projects.length > 1 ? projects : [];
  return (
    <table aria-label={label} className="w-full table-fixed">
      <colgroup>
        {selection && <col className="w-7" />}
        <col className="w-20" />
        <col />
        <col className="w-34" />
        <col className="w-34" />
        <col className="w-24" />
      </colgroup>
      <thead className={sorting ? "border-b bg-sunken text-faint text-xs" : "sr-only"}>
        <tr className="text-left *:h-8 *:font-medium *:last:pr-3 *:last:text-right">
          {selection && (
            <td>
              <Tick
                label={t("tickets.selectAll")}
                value={tickets.every(({ id }) => selection.value.includes(id))}
                onChange={(on) => selection.onChange(on ? tickets.map(({ id }) => id) : [])}
              />
            </td>
          )}
          {columns.map(([order, key]) => (
            <Heading key={order} label={t(key)} order={order} sorting={sorting} />
          ))}
        </tr>
      </thead>
      <tbody className="divide-y">
        {tickets.map((ticket) => (
          <Row
            key={ticket.id}
            waitsFor={waitOf(ticket, queue)}
            ticket={ticket}
            selection={selection}
            project={named.find(({ id }) => id === ticket.project_id)?.name}
          />
        ))}
      </tbody>
    </table>
  );
}

function Heading({ label, order, sorting }: { label: string; order: TicketOrder; sorting?: Value<Sorting> }) {
  if (!sorting) return <th>{label}</th>;
  const sorted = sorting.value.order === order;
  const reversed = sorted && sorting.value.reversed;
  const ascending = (order === "title" || order === "status") !== reversed;
  const Arrow = ascending ? ArrowUp : ArrowDown;
  return (
    <th
      aria-sort={sorted ? (ascending ? "ascending" : "descending") : undefined}
      className={order === "newest" ? "pl-3" : undefined}
    >
      <button
        type="button"
        className="inline-flex items-center gap-1 hover:text-ink"
        onClick={() => sorting.onChange({ order, reversed: sorted && !reversed })}
      >
        {label}
        {sorted && <Arrow className="size-3" />}
      </button>
    </th>
  );
}

function Tick({ label, value, onChange }: Value<boolean> & { label: string }) {
  return (
    <input
      type="checkbox"
      aria-label={label}
      className="relative z-10 ml-3 block size-3.5 accent-accent"
      checked={value}
      onChange={(event) => onChange(event.target.checked)}
    />
  );
}

type RowProps = { ticket: Ticket; project?: string; waitsFor?: Wait; selection?: Value<string[]> };

function Row({ ticket, project, waitsFor, selection }: RowProps) {
  const { t } = useTranslation();
  const toFront = useAction(() => commands.moveTicketToFront(ticket.id));
  const address = paths.ticket(ticket.project_id, ticket.id);
  const asked = ticket.question === "need_info" ? ticket.summary : null;
  const { departure, stale, claim } = ticket.tracking;
  const holder = claim?.mine === false ? claim.name : null;
  const detail =
    (ticket.error && say(ticket.error.message, ticket.error.message_i18n)) ??
    asked ??
    holder ??
    (waitsFor && t(`wait.${waitsFor}`)) ??
    (ticket.question && t(`question.${ticket.question}.title`));
  const mark = (ticket.status !== "Done" || ticket.outcome === "fix_ready") && (departure ?? (stale && "stale"));
  return (
    // The row is the link's target area. A transform makes it the containing block, which WebKit denies to `relative`
    // rows.
    <tr className="group h-9 translate-0 hover:bg-hover">
      {selection && (
        <td>
          <Tick
            label={t("tickets.select", { name: reference(ticket) })}
            value={selection.value.includes(ticket.id)}
            onChange={(on) =>
              selection.onChange(
                on ? [...selection.value, ticket.id] : selection.value.filter((id) => id !== ticket.id),
              )
            }
          />
        </td>
      )}
      <td className="truncate pl-3 text-faint tabular-nums">{reference(ticket)}</td>
      <td className="truncate pr-3">
        {project && <span className="mr-2 rounded bg-hover px-1.5 py-px text-muted text-xs">{project}</span>}
        {mark && (
          <span className="mr-2 rounded bg-warn/10 px-1.5 py-px text-warn text-xs">{t(`live.mark.${mark}`)}</span>
        )}
        <Link
          data-row
          to={address}
          className="font-medium outline-none after:absolute after:inset-0 focus-visible:after:border-2 focus-visible:after:border-accent-ink"
        >
          {shownTitle(ticket.title)}
        </Link>
        {detail && (
          <span className="ml-2 text-faint">
            <Sentence text={detail} />
          </span>
        )}
      </td>
      <td>
        <div className="flex items-center">
          {isQueued(ticket) ? (
            <IconButton
              className="opacity-0 focus-visible:opacity-100 group-hover:opacity-100"
              label={t("ticket.toFront")}
              icon={ArrowUpToLine}
              busy={toFront.isPending}
              onClick={() => toFront.mutate()}
            />
          ) : (
            ticket.evidence && <EvidenceBadge level={ticket.evidence} />
          )}
        </div>
      </td>
      <td>
        <div className="flex text-muted text-xs">
          <TicketState ticket={ticket} />
        </div>
      </td>
      <td className="whitespace-nowrap pr-3 text-right text-faint text-xs">
        <Time at={ticket.processed_at ?? ticket.detected_at} />
      </td>
    </tr>
  );
}
