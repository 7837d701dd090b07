import { useQuery } from "@tanstack/react-query";
import { UserRound } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useDebounced } from "@/ui/clock";
import { Fact, Facts } from "@/ui/Facts";
import { FileList } from "@/ui/FileList";
import { Markdown } from "@/ui/Markdown";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { PriorityLabel } from "@/ui/Priority";
import { paths } from "@/ui/paths";
import { EvidenceBadge, TicketState } from "@/ui/TicketState";
import { shownTitle } from "@/ui/visible";

/** A key that is held down passes a row in less time than this. */
const PAUSE_MS = 50;

/** What a ticket is about and what came of it, beside the list. Looking here doesn't mark it as read. */
export default function Preview({ ticket }: { ticket: Ticket }) {
  const { t } = useTranslation();
  const hasPaused = useDebounced(ticket.id, PAUSE_MS) === ticket.id;
  const whole = useQuery({ ...queries.ticket(ticket.id), enabled: hasPaused }).data;
  const heading = "-mb-2 font-medium text-faint text-xs";
  return (
    <>
      <p className="font-semibold text-base">{shownTitle(ticket.title)}</p>
      <Facts>
        <TicketState ticket={ticket} />
        {ticket.evidence && <EvidenceBadge level={ticket.evidence} />}
        <PriorityLabel {...ticket} />
        {ticket.assignees.length > 0 && (
          <Fact icon={UserRound} label={t("ticket.assignees")} text={ticket.assignees.join(", ")} />
        )}
      </Facts>
      <ErrorNotice error={ticket.error} />
      {ticket.conflicts_with_base && <Notice tone="warn" title={t("conflict.withBase")} />}
      {ticket.question && <p className="font-medium">{t(`question.${ticket.question}.title`)}</p>}
      {ticket.summary && <Markdown text={ticket.summary} />}
      {whole?.diff && <FileList files={whole.diff.files} ticketAddress={paths.ticket(ticket.project_id, ticket.id)} />}
      {whole?.content.description && (
        <>
          <p className={heading}>{t("report.ticket")}</p>
          <Markdown text={whole.content.description} />
        </>
      )}
    </>
  );
}
