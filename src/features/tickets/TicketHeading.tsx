import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight, Coins, Flag, GitBranch, Network, UserRound, UsersRound } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { hasSpent } from "@/api/ticket";
import { formatSpend } from "@/i18n/format";
import { ExternalLink } from "@/ui/ExternalLink";
import { Fact, Facts } from "@/ui/Facts";
import { paths } from "@/ui/paths";
import { TicketState } from "@/ui/TicketState";
import { shownTitle } from "@/ui/visible";

export function TicketHeading({ ticket }: { ticket: TicketWithDiff }) {
  const { t } = useTranslation();
  const { content, spend } = ticket;
  return (
    <div className="mr-2 flex min-w-0 flex-1 flex-col gap-1">
      <h1 title={shownTitle(ticket.title)} className="line-clamp-2 font-semibold text-lg wrap-anywhere">
        {shownTitle(ticket.title)}
      </h1>
      <Facts>
        <span role="status" aria-label={t("tickets.status")} className="flex font-medium text-ink">
          <TicketState ticket={ticket} />
        </span>
        {ticket.parent_id && <Parent id={ticket.parent_id} />}
        {ticket.tracking.claim?.mine && <Fact icon={UsersRound} label={t("team.claim")} text={t("team.mine")} />}
        {content.priority && <Fact icon={Flag} label={t("ticket.priority")} text={content.priority} />}
        {content.assignees.length > 0 && (
          <Fact icon={UserRound} label={t("ticket.assignees")} text={content.assignees.join(", ")} />
        )}
        {ticket.branch_name && <Fact icon={GitBranch} label={t("apply.branch")} text={ticket.branch_name} />}
        {hasSpent(spend) && <Fact icon={Coins} label={t("usage.cost")} text={formatSpend(spend)} />}
        {content.url && (
          <Outside
            href={content.url}
            label={t(ticket.source.kind === "github" ? "ticket.openInGithub" : "ticket.openInTuleap")}
          />
        )}
        {ticket.route.pull && <Outside href={ticket.route.pull.url} label={t("ticket.pullRequest")} />}
      </Facts>
    </div>
  );
}

function Parent({ id }: { id: string }) {
  const { t } = useTranslation();
  const parent = useQuery(queries.tree(id)).data?.ticket;
  if (!parent) return null;
  const link = (
    <Link to={paths.ticket(parent.project_id, id)} className="text-accent-ink hover:underline">
      {parent.title}
    </Link>
  );
  return <Fact icon={Network} label={t("ticket.parent")} text={link} />;
}

function Outside({ href, label }: { href: string; label: string }) {
  return (
    <ExternalLink href={href} className="flex items-center gap-0.5 text-accent-ink hover:underline">
      {label}
      <ArrowUpRight />
    </ExternalLink>
  );
}
