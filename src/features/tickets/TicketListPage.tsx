import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Ticket } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "react-router";
import { queries } from "@/api/queries";
import { Button, IconButton, LinkButton } from "@/ui/Button";
import { Empty, Loaded } from "@/ui/Loaded";
import { Card, Page } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Segmented } from "@/ui/Segmented";
import { NewTicketButton } from "./NewTicket";
import { TicketTable } from "./TicketTable";
import { viewNames, views } from "./views";

const PAGE = 100;

export function TicketListPage({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  // The filter and the page are in the address, so that going back finds them again.
  const [params, setParams] = useSearchParams();
  const view = viewNames.find((name) => name === params.get("view")) ?? "all";
  const count = useQuery(queries.ticketCount(projectId, views[view])).data;
  const lastPage = Math.max(Math.ceil((count ?? Number.POSITIVE_INFINITY) / PAGE) - 1, 0);
  const page = Math.min(Number(params.get("page")), lastPage);
  const turnTo = (next: number) => setParams({ view, page: String(next) });
  const tickets = useQuery({
    ...queries.tickets(projectId, { ...views[view], limit: PAGE, offset: page * PAGE }),
    placeholderData: keepPreviousData,
  });
  const empty =
    view === "all" ? (
      <Empty icon={Ticket} title={t("tickets.empty")} text={t("tickets.emptyHint")}>
        <LinkButton to={paths.newTracker(projectId)}>{t("tracker.add")}</LinkButton>
      </Empty>
    ) : (
      <Empty icon={Ticket} title={t("tickets.noneHere")} text={t("tickets.noneHereHint")}>
        <Button onClick={() => setParams({})}>{t("inbox.allTickets")}</Button>
      </Empty>
    );
  return (
    <Page title={t("nav.tickets")} actions={<NewTicketButton projectId={projectId} />}>
      <div className="-mt-2 flex flex-col gap-3">
        <div className="flex flex-wrap items-center gap-1">
          <Segmented
            label={t("tickets.status")}
            choices={viewNames.map((value) => ({ value, label: t(`tickets.view.${value}`) }))}
            value={view}
            onChange={(chosen) => setParams({ view: chosen }, { replace: true })}
          />
          {count !== undefined && (
            <p className="ml-auto px-1 text-faint text-xs">
              {lastPage === 0
                ? t("tickets.count", { count })
                : t("tickets.range", { from: page * PAGE + 1, to: Math.min((page + 1) * PAGE, count), total: count })}
            </p>
          )}
          {count !== undefined && lastPage > 0 && (
            <>
              <IconButton
                label={t("tickets.previous")}
                icon={ChevronLeft}
                disabled={page === 0}
                onClick={() => turnTo(page - 1)}
              />
              <IconButton
                label={t("tickets.next")}
                icon={ChevronRight}
                disabled={page === lastPage}
                onClick={() => turnTo(page + 1)}
              />
            </>
          )}
        </div>
        <Card>
          <Loaded query={tickets}>
            {(list) => (list.length === 0 ? empty : <TicketTable withHeader label={t("nav.tickets")} tickets={list} />)}
          </Loaded>
        </Card>
      </div>
    </Page>
  );
}
