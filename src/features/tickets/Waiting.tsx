// The short lists of the inbox and the dashboard. A null project is every project.
import { type QueryClient, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { TicketFilter } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button, LinkButton } from "@/ui/Button";
import { Empty } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { TicketTable } from "./TicketTable";
import { type View, views } from "./views";

type Scope = { projectId: string | null };

const PAGE = 8;
const waitingViews = ["review", "input", "error"] satisfies View[];
const pullRequests: TicketFilter = { ...views.done, outcome: "pull_request" };

/** Starts the inbox's reads together. Left to the views, each would wait for the one around it. */
export function prefetchInbox(client: QueryClient) {
  client.prefetchQuery(queries.projects());
  client.prefetchQuery(queries.unfinished());
  for (const view of waitingViews) {
    client.prefetchQuery(queries.tickets(null, { ...views[view], limit: PAGE }));
    client.prefetchQuery(queries.ticketCount(null, views[view]));
  }
}

/** How many tickets wait for the user. Undefined until that is known. */
export function useWaitingCount(projectId: string | null) {
  const counts = useQuery(queries.unfinished()).data;
  return counts
    ?.filter(
      ({ project_id, status }) =>
        (projectId ?? project_id) === project_id && ["Done", "NeedsInput", "Error"].includes(status),
    )
    .reduce((sum, { count }) => sum + count, 0);
}

export function Waiting({ projectId }: Scope) {
  const { t } = useTranslation();
  if (useWaitingCount(projectId) === 0) {
    return (
      <Card>
        <Empty
          icon={CircleCheck}
          title={t("inbox.clear")}
          text={t(projectId ? "inbox.clearProjectHint" : "inbox.clearHint")}
        />
      </Card>
    );
  }
  return waitingViews.map((view) => (
    <Group key={view} title={t(`inbox.${view}`)} projectId={projectId} filter={views[view]} />
  ));
}

export function Queued({ projectId }: Scope) {
  const { t } = useTranslation();
  return (
    <>
      <Group title={t("inbox.pullRequests")} projectId={projectId} filter={pullRequests} />
      <Group title={t("tickets.view.running")} projectId={projectId} filter={views.running} />
      <Group title={t("tickets.view.queued")} projectId={projectId} filter={views.queued} />
    </>
  );
}

export function Latest({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const done = useQuery(queries.tickets(projectId, { ...views.done, limit: 50 })).data;
  // Fixes and pull requests that await review are listed above.
  const tickets = done?.filter(({ outcome }) => outcome !== "fix_ready" && outcome !== "pull_request").slice(0, 5);
  if (!tickets?.length) return null;
  return (
    <Section
      title={t("inbox.latest")}
      actions={
        <LinkButton variant="ghost" to={paths.tickets(projectId)}>
          {t("inbox.allTickets")}
        </LinkButton>
      }
    >
      <Card>
        <TicketTable label={t("inbox.latest")} tickets={tickets} />
      </Card>
    </Section>
  );
}

function Group({ title, projectId, filter }: Scope & { title: string; filter: TicketFilter }) {
  const { t } = useTranslation();
  const [limit, setLimit] = useState(PAGE);
  const list = useQuery({ ...queries.tickets(projectId, { ...filter, limit }), placeholderData: (shorter) => shorter });
  const count = useQuery(queries.ticketCount(projectId, filter)).data ?? 0;
  if (!list.data?.length) return <ErrorNotice error={list.error} />;
  return (
    <Section
      title={title}
      actions={
        count > limit && (
          <Button variant="ghost" onClick={() => setLimit(limit * 4)}>
            {t("inbox.more", { count: count - limit })}
          </Button>
        )
      }
    >
      <Card>
        <TicketTable label={title} tickets={list.data} withProject={projectId === null} />
      </Card>
    </Section>
  );
}
