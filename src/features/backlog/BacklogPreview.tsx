import { useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { BacklogTicket, SweepView } from "@/api/bindings";
import { errorText } from "@/api/error";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { formatDollars } from "@/i18n/format";
import { ExternalLink } from "@/ui/ExternalLink";
import { Facts } from "@/ui/Facts";
import { Loaded } from "@/ui/Loaded";
import { Markdown } from "@/ui/Markdown";
import { PriorityLabel } from "@/ui/Priority";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { SweepState } from "@/ui/SweepState";
import { shownTitle } from "@/ui/visible";

export function BacklogPreview({ ticket }: { ticket: BacklogTicket }) {
  const { t } = useTranslation();
  const { estimate, url } = ticket;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <aside tabIndex={0} aria-label={t("tickets.previewTitle")} className="side-panel">
      <p className="font-semibold text-base">{shownTitle(ticket.title)}</p>
      <Facts>
        <PriorityLabel {...ticket} />
        {url && (
          <ExternalLink href={url} className="text-accent-ink hover:underline">
            {t("backlog.open")}
          </ExternalLink>
        )}
      </Facts>
      {ticket.sweep && <Finding projectId={ticket.project_id} sweep={ticket.sweep} />}
      <p className="flex gap-1.5 text-muted text-xs">
        <Coins className="mt-0.5 text-faint" />
        {estimate
          ? t("backlog.estimateFrom", {
              cost: formatDollars(estimate.usd),
              lowest: formatDollars(estimate.lowest_usd),
              highest: formatDollars(estimate.highest_usd),
              count: estimate.tickets,
            })
          : t("backlog.noEstimate")}
      </p>
      <Loaded query={useQuery(queries.backlogTicket(ticket))}>
        {({ description }) =>
          description ? <Markdown text={description} /> : <p className="text-faint">{t("report.noDescription")}</p>
        }
      </Loaded>
    </aside>
  );
}

function Finding({ projectId, sweep }: { projectId: string; sweep: SweepView }) {
  const { t } = useTranslation();
  const { finding, error } = sweep;
  const text = error ? errorText(error) : finding && say(finding.message, finding.message_i18n);
  return (
    <section aria-label={t("sweep.title")} className="flex flex-col gap-1.5 rounded-lg border bg-sunken px-3 py-2">
      <p className="font-medium">
        <SweepState sweep={sweep} />
      </p>
      {text && (
        <p className="text-muted">
          <Sentence text={text} />
        </p>
      )}
      {finding?.summary && <Markdown text={finding.summary} />}
      <Link to={paths.ticket(projectId, sweep.ticket_id)} className="self-start text-accent-ink hover:underline">
        {t("sweep.openTicket")}
      </Link>
    </section>
  );
}
