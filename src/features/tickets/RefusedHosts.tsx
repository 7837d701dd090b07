import { useQueryClient } from "@tanstack/react-query";
import { GlobeLock } from "lucide-react";
import { useTranslation } from "react-i18next";
import { commands, type Project, type TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ActionButton } from "@/ui/ActionButton";
import { Notice } from "@/ui/Notice";

/** The hosts that the ticket's runs could not reach, each with a button that allows it. */
export function RefusedHosts({ ticket, project }: { ticket: TicketWithDiff; project: Project }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  if (ticket.refused_hosts.length === 0) return null;
  const canAllow = project.settings.network?.access === "listed";
  const allow = async (host: string) => {
    await commands.allowHosts(project.id, [host]);
    await client.invalidateQueries({ queryKey: queries.ticket(ticket.id).queryKey });
  };
  return (
    <Notice tone="warn" icon={GlobeLock} title={t("network.refused", { count: ticket.refused_hosts.length })}>
      {t(canAllow ? "network.refusedHint" : "network.refusedByNone")}
      <ul className="flex flex-col gap-1 text-ink">
        {ticket.refused_hosts.map((host) => (
          <li key={host} className="flex items-center gap-3">
            <span className="font-mono text-xs">{host}</span>
            {canAllow && (
              <ActionButton aria-label={t("network.allowHost", { host })} run={() => allow(host)}>
                {t("network.allow")}
              </ActionButton>
            )}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
