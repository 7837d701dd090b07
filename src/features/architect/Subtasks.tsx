import { useQuery } from "@tanstack/react-query";
import { GitPullRequest } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type TicketTree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { hasSpent, offers, reference, subtasksOf } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { formatSpend } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { ExternalLink } from "@/ui/ExternalLink";
import { Loaded } from "@/ui/Loaded";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";
import { EvidenceBadge, TicketState } from "@/ui/TicketState";
import { shownTitle } from "@/ui/visible";
import { LazyGraph } from "./LazyGraph";

/** One that only waits for subtasks of its own is left out, as they are listed themselves. */
const needsUser = ({ ticket, actions }: TicketTree) => actions.suggested.length > 0 && ticket.question !== "subtasks";

/** Every subtask under a ticket as a live graph, and under it those that can't continue without the user. */
export function Subtasks({ ticketId }: { ticketId: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(queries.tree(ticketId))}>
      {(tree) => {
        const nodes = subtasksOf(tree);
        if (nodes.length === 0) return null;
        const boxes = [tree, ...nodes].map((node) => ({
          id: node.ticket.id,
          after: node === tree ? [] : node.depends_on,
          partOf: node.ticket.parent_id ?? undefined,
          content: <Summary node={node} />,
        }));
        return (
          <div className="divide-y border-t">
            <LazyGraph boxes={boxes} boxHeight={92} />
            <ul aria-label={t("plan.stopped")} className="divide-y empty:hidden">
              {nodes.map((node) => needsUser(node) && <Stopped key={node.ticket.id} node={node} />)}
            </ul>
          </div>
        );
      }}
    </Loaded>
  );
}

function Summary({ node: { ticket, waits_for, spend, pull_request_url } }: { node: TicketTree }) {
  const { t } = useTranslation();
  return (
    <div className="relative flex h-full flex-col justify-between px-2.5 py-2 hover:bg-hover">
      <div className="flex items-center gap-2 whitespace-nowrap text-faint text-xs">
        <span>{reference(ticket)}</span>
        <span className="flex-1 truncate text-right">{hasSpent(spend) && formatSpend(spend)}</span>
        {pull_request_url && (
          <ExternalLink href={pull_request_url} className="z-10 text-accent-ink">
            <GitPullRequest role="img" aria-label={t("ticket.pullRequest")} />
          </ExternalLink>
        )}
      </div>
      <Link
        to={paths.ticket(ticket.project_id, ticket.id)}
        title={shownTitle(ticket.title)}
        className="line-clamp-2 font-medium leading-4.5 after:absolute after:inset-0"
      >
        {shownTitle(ticket.title)}
      </Link>
      <div className="flex h-5 items-center justify-between gap-2 text-muted text-xs">
        <TicketState ticket={ticket} waitsFor={waits_for} />
        {ticket.evidence && !waits_for && <EvidenceBadge level={ticket.evidence} />}
      </div>
    </div>
  );
}

function Stopped({ node }: { node: TicketTree }) {
  const { t } = useTranslation();
  const { ticket } = node;
  const { id, question, error } = ticket;
  return (
    <li className="flex h-10 items-center gap-2 pr-1.5 pl-3">
      <span className="flex text-muted text-xs">
        <TicketState ticket={ticket} />
      </span>
      <Link to={paths.ticket(ticket.project_id, id)} className="max-w-1/3 truncate font-medium hover:underline">
        {shownTitle(ticket.title)}
      </Link>
      <span className="flex-1 truncate text-faint">
        {error ? (
          <Sentence text={say(error.message, error.message_i18n)} />
        ) : (
          question && t(`question.${question}.title`)
        )}
      </span>
      {offers(node, "retry") && <ActionButton run={() => commands.retryTicket(id)}>{t("ticket.retry")}</ActionButton>}
      {offers(node, "start") && <ActionButton run={() => commands.startTicket(id)}>{t("ticket.start")}</ActionButton>}
      {offers(node, "skip_subtask") && (
        <ActionButton run={() => commands.skipSubtask(id)}>{t("plan.skip")}</ActionButton>
      )}
    </li>
  );
}
