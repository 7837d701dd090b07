import { useQueries, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { Tabs } from "radix-ui";
import { type ReactNode, useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "react-router";
import type { InboxReason, Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useCommands } from "@/ui/commands";
import { Empty } from "@/ui/Loaded";
import { ListPage } from "@/ui/Page";
import { remember } from "@/ui/remembered";
import { TabList } from "@/ui/Tabs";
import { INBOX_LIST, type InboxList, total } from "./inbox";
import { useListing } from "./listing";
import { TicketList } from "./TicketList";
import { Unpushed } from "./Unpushed";
import { inboxViews, namesOf } from "./views";

const tabNames = [...namesOf(inboxViews), "unpushed" as const];

/** `notices` stand above the list. */
export function InboxPage({ projects, notices }: { projects: Project[]; notices: ReactNode }) {
  const { t } = useTranslation();
  const [params] = useSearchParams();
  const tab = tabNames.find((name) => name === params.get("view")) ?? "all";
  const listing = useListing(null, inboxViews[tab === "unpushed" ? "all" : tab]);
  const { address, projectId, filter } = listing;
  useEffect(() => {
    if (tab !== "unpushed" && filter.inbox) remember<InboxList>(INBOX_LIST, { address, projectId, filter });
  });
  useQuery(queries.conflicts());
  const shown = projects.filter(({ id }) => (projectId ?? id) === id);
  const unpushed = useQueries({ queries: shown.map(({ id }) => queries.unpushed(id)) }).flatMap(
    ({ data }) => data ?? [],
  );
  const counts = { ...useCounts(projectId), unpushed: unpushed.length };
  const tabs = tabNames
    .filter((name) => name === "all" || name === tab || counts[name])
    .map((value) => ({ value, label: t(`inbox.tab.${value}`), count: counts[value] }));
  const show = (view: string) => listing.change({ view: view === "all" ? "" : view, order: "", reversed: "" });
  const nextTab = tabs[(tabs.findIndex(({ value }) => value === tab) + 1) % tabs.length];
  useCommands(t("nav.inbox"), [
    nextTab && { label: t("keys.tab"), keys: "t", keysOnly: true, run: () => show(nextTab.value) },
  ]);
  const empty = (
    <Empty
      icon={CircleCheck}
      title={t(tab === "all" ? "inbox.clear" : "inbox.emptyTab")}
      text={counts.working ? t("inbox.working", { count: counts.working }) : t("inbox.clearHint")}
    />
  );
  return (
    <ListPage title={t("nav.inbox")} description={t("inbox.description")}>
      <div className="flex flex-col gap-2 px-6 py-1.5 empty:hidden">{notices}</div>
      <Tabs.Root value={tab} onValueChange={show} className="flex min-h-80 flex-1 flex-col">
        <TabList label={t("nav.inbox")} tabs={tabs} className="border-b px-6" />
        <Tabs.Content value={tab} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
          {tab === "unpushed" ? (
            <Unpushed fixes={unpushed} />
          ) : (
            <TicketList label={t("nav.inbox")} listing={listing} empty={empty} />
          )}
        </Tabs.Content>
      </Tabs.Root>
    </ListPage>
  );
}

function useCounts(projectId: string | null) {
  const counts =
    useQuery(queries.inboxCounts()).data?.filter(({ project_id }) => (projectId ?? project_id) === project_id) ?? [];
  const now = counts.filter(({ snoozed_until }) => !snoozed_until);
  const of = (wanted: InboxReason) => total(now.filter(({ reason }) => reason === wanted));
  return {
    all: total(now),
    fix: of("fix"),
    question: of("question"),
    error: of("error"),
    no_change: of("no_change"),
    snoozed: total(counts) - total(now),
    working: useQuery(queries.ticketCount(projectId, inboxViews.working)).data,
    pull_request: useQuery(queries.ticketCount(projectId, inboxViews.pull_request)).data,
  };
}
