import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight, Coins, GitBranch, Network, UserRound, UsersRound } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { EvidenceLevel, TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { hasSpent } from "@/api/ticket";
import { formatSpend } from "@/i18n/format";
import { ExternalLink } from "@/ui/ExternalLink";
import { Fact, Facts } from "@/ui/Facts";
import { useOpenInLabel } from "@/ui/openIn";
import { PriorityLabel } from "@/ui/Priority";
import { paths } from "@/ui/paths";
import { EvidenceBadge, TicketState } from "@/ui/TicketState";
import { shownTitle } from "@/ui/visible";

type Props = {
  ticket: TicketWithDiff;
  /** That of the attempt on the screen. */
  evidence?: EvidenceLevel;
  actions: ReactNode;
};

export function TicketHeading({ ticket, evidence, actions }: Props) {
  const { t } = useTranslation();
  const { content } = ticket;
  const openIn = useOpenInLabel(ticket.source.kind);
  // The tree's cost includes that of the subtasks.
  const hasSubtasks = ticket.attempts.some(({ progress }) => progress.architecture);
  const tree = useQuery({ ...queries.tree(ticket.id), enabled: hasSubtasks }).data;
  const { spend } = (hasSubtasks && tree) || ticket;
  return (
    <div className="flex flex-col gap-1">
      <div className="flex flex-wrap items-start justify-end gap-x-4 gap-y-1">
        <h1
          title={shownTitle(ticket.title)}
          className="line-clamp-2 min-w-64 flex-1 font-semibold text-lg wrap-anywhere"
        >
          {shownTitle(ticket.title)}
        </h1>
        <div className="flex gap-2">{actions}</div>
      </div>
      <Facts>
        <span role="status" aria-label={t("tickets.status")} className="flex font-medium text-ink">
          <TicketState ticket={ticket} />
        </span>
        {evidence && <EvidenceBadge level={evidence} />}
        {ticket.conflicts_with_base && <span className="font-medium text-warn">{t("live.mark.conflict")}</span>}
        {ticket.parent_id && <Parent id={ticket.parent_id} />}
        {ticket.tracking.claim?.mine && <Fact icon={UsersRound} label={t("team.claim")} text={t("team.mine")} />}
        <PriorityLabel {...ticket} />
        {content.assignees.length > 0 && (
          <Fact icon={UserRound} label={t("ticket.assignees")} text={content.assignees.join(", ")} />
        )}
        {ticket.branch_name && <Fact icon={GitBranch} label={t("apply.branch")} text={ticket.branch_name} />}
        {hasSpent(spend) && <Fact icon={Coins} label={t("usage.cost")} text={formatSpend(spend)} />}
        {content.url && <Outside href={content.url} label={openIn} />}
        {ticket.route.pull && (
          <Outside href={ticket.route.pull.url} label={t("pull.numbered", { number: ticket.route.pull.number })} />
        )}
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
      {shownTitle(parent.title)}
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
