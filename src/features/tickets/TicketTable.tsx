import { useQuery } from "@tanstack/react-query";
import { ArrowUpToLine } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isQueued, reference } from "@/api/ticket";
import { useAction } from "@/ui/action";
import { IconButton } from "@/ui/Button";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { EvidenceBadge, TicketState } from "@/ui/TicketState";
import { Time } from "@/ui/Time";

type Props = { label: string; tickets: Ticket[]; withProject?: boolean; withHeader?: boolean };

export function TicketTable({ label, tickets, withProject, withHeader }: Props) {
  const { t } = useTranslation();
  const projects = useQuery(queries.projects()).data;
  const named = withProject && projects && projects.length > 1 ? projects : [];
  return (
    <table aria-label={label} className="w-full table-fixed">
      <colgroup>
        <col className="w-20" />
        <col />
        <col className="w-30" />
        <col className="w-30" />
        <col className="w-24" />
      </colgroup>
      <thead className={withHeader ? "border-b bg-sunken text-faint text-xs" : "sr-only"}>
        <tr className="text-left *:h-8 *:font-medium">
          <th className="pl-3">{t("tickets.id")}</th>
          <th>{t("tickets.title")}</th>
          <th>{t("evidence.title")}</th>
          <th>{t("tickets.status")}</th>
          <th className="pr-3 text-right">{t("tickets.date")}</th>
        </tr>
      </thead>
      <tbody className="divide-y">
        {tickets.map((ticket) => (
          <Row key={ticket.id} ticket={ticket} project={named.find(({ id }) => id === ticket.project_id)?.name} />
        ))}
      </tbody>
    </table>
  );
}

function Row({ ticket, project }: { ticket: Ticket; project?: string }) {
  const { t } = useTranslation();
  const toFront = useAction(() => commands.moveTicketToFront(ticket.id));
  const address = paths.ticket(ticket.project_id, ticket.id);
  const asked = ticket.question === "need_info" ? ticket.summary : null;
  const detail = ticket.error?.message ?? asked ?? (ticket.question && t(`question.${ticket.question}.title`));
  return (
    // The row is the link's target area. A transform makes it the containing block, which WebKit denies to `relative` rows.
    <tr className="group h-9 translate-0 hover:bg-hover">
      <td className="truncate pl-3 text-faint tabular-nums">{reference(ticket)}</td>
      <td className="truncate pr-3">
        {project && <span className="mr-2 rounded bg-hover px-1.5 py-px text-muted text-xs">{project}</span>}
        <Link
          to={address}
          className="font-medium outline-none after:absolute after:inset-0 focus-visible:after:border-2 focus-visible:after:border-accent-ink"
        >
          {ticket.title}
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
