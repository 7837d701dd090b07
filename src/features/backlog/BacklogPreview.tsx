import { useQuery } from "@tanstack/react-query";
import { Coins } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { BacklogTicket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { formatDollars } from "@/i18n/format";
import { ExternalLink } from "@/ui/ExternalLink";
import { Facts } from "@/ui/Facts";
import { Loaded } from "@/ui/Loaded";
import { Markdown } from "@/ui/Markdown";
import { PriorityLabel } from "@/ui/Priority";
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
