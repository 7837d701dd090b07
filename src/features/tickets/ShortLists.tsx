// The short lists of a project's page.
import { useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { TicketFilter } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button, LinkButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { moveFocus } from "@/ui/focus";
import { Empty } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { useInboxCount } from "./inbox";
import { TicketTable } from "./TicketTable";
import { inboxViews, views } from "./views";

type Scope = { projectId: string };

const PAGE = 20;

/** The tickets that need the user, then those that are being worked on. */
export function OpenTickets({ projectId }: Scope) {
  const { t } = useTranslation();
  useCommands(t("keys.list"), [
    { label: t("keys.nextRow"), keys: "j", keysOnly: true, run: () => moveFocus("[data-row]", 1) },
    { label: t("keys.previousRow"), keys: "k", keysOnly: true, run: () => moveFocus("[data-row]", -1) },
  ]);
  return (
    <>
      {useInboxCount(projectId) === 0 && (
        <Card>
          <Empty icon={CircleCheck} title={t("inbox.clear")} text={t("inbox.clearProjectHint")} />
        </Card>
      )}
      <Group title={t("inbox.needsYou")} projectId={projectId} filter={inboxViews.all} />
      <Group title={t("inbox.tab.pull_request")} projectId={projectId} filter={inboxViews.pull_request} />
      <Group title={t("tickets.view.running")} projectId={projectId} filter={views.running} />
      <Group title={t("tickets.view.queued")} projectId={projectId} filter={views.queued} />
    </>
  );
}

export function Latest({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const done = useQuery(queries.tickets(projectId, { ...views.done, limit: 50 })).data;
  // Those in the inbox and the open pull requests are listed above.
  const tickets = done?.filter(({ inbox, outcome }) => !inbox && outcome !== "pull_request").slice(0, 5);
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
        <TicketTable label={title} tickets={list.data} />
      </Card>
    </Section>
  );
}
