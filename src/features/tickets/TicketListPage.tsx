import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Search, Ticket } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Button, IconButton, LinkButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { Select, type Value } from "@/ui/Field";
import { moveFocus } from "@/ui/focus";
import { Empty, Loaded } from "@/ui/Loaded";
import { Card, Page } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { BulkActions } from "./BulkActions";
import { levels, useListing } from "./listing";
import { NewTicketButton } from "./NewTicket";
import { TicketTable } from "./TicketTable";
import { viewNames } from "./views";

const PAGE = 50;

export function TicketListPage({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const { view, filter, sorting, isFiltered, change, clear, ...listing } = useListing();
  const [selected, setSelected] = useState<string[]>([]);
  const trackers = useQuery(queries.trackers(projectId)).data ?? [];
  const count = useQuery({ ...queries.ticketCount(projectId, filter), placeholderData: keepPreviousData }).data;
  const lastPage = Math.max(Math.ceil((count ?? Number.POSITIVE_INFINITY) / PAGE) - 1, 0);
  const page = Math.min(listing.page, lastPage);
  const tickets = useQuery({
    ...queries.tickets(projectId, { ...filter, ...sorting, limit: PAGE, offset: page * PAGE }),
    placeholderData: keepPreviousData,
  });
  const chosen = tickets.data?.filter(({ id }) => selected.includes(id)) ?? [];
  const toggleFocused = () => document.activeElement?.closest("tr")?.querySelector("input")?.click();
  useCommands(t("nav.tickets"), [{ label: t("keys.select"), keys: "x", keysOnly: true, run: toggleFocused }]);
  const empty = isFiltered ? (
    <Empty icon={Ticket} title={t("tickets.noneHere")} text={t("tickets.noneHereHint")}>
      <Button onClick={clear}>{t("inbox.allTickets")}</Button>
    </Empty>
  ) : (
    <Empty icon={Ticket} title={t("tickets.empty")} text={t("tickets.emptyHint")}>
      <LinkButton to={paths.newTracker(projectId)}>{t("tracker.add")}</LinkButton>
    </Empty>
  );
  return (
    <Page title={t("nav.tickets")} actions={<NewTicketButton projectId={projectId} />}>
      <div className="-mt-2 flex flex-col gap-3">
        <div className="flex items-center gap-2">
          <SearchField value={filter.search} onChange={(search) => change({ search })} />
          <Select
            aria-label={t("tickets.status")}
            className="w-36"
            choices={viewNames.map((value) => ({ value, label: t(`tickets.view.${value}`) }))}
            value={view}
            onChange={(chosen) => change({ view: chosen, order: "", reversed: "" })}
          />
          <Select
            aria-label={t("evidence.title")}
            className="w-36"
            choices={[
              { value: "", label: t("tickets.anyEvidence") },
              ...levels.map((value) => ({ value, label: t(`evidence.level.${value}`) })),
            ]}
            value={filter.evidence ?? ""}
            onChange={(evidence) => change({ evidence })}
          />
          {trackers.length > 0 && (
            <Select
              aria-label={t("tracker.one")}
              className="w-36"
              choices={[
                { value: "", label: t("tickets.anyTracker") },
                ...trackers.map(({ id, tracker_label }) => ({ value: id, label: tracker_label })),
              ]}
              value={filter.tracker_id ?? ""}
              onChange={(tracker) => change({ tracker })}
            />
          )}
        </div>
        <Card>
          <Loaded query={tickets}>
            {(list) =>
              list.length === 0 ? (
                empty
              ) : (
                <TicketTable
                  label={t("nav.tickets")}
                  tickets={list}
                  selection={{ value: selected, onChange: setSelected }}
                  sorting={{
                    value: sorting,
                    onChange: ({ order, reversed }) => change({ order, reversed: reversed ? "1" : "" }),
                  }}
                />
              )
            }
          </Loaded>
        </Card>
        {count !== undefined && count > 0 && (
          <div className="flex items-center justify-end gap-1">
            <p className="px-1 text-faint text-xs">
              {lastPage === 0
                ? t("tickets.count", { count })
                : t("tickets.range", { from: page * PAGE + 1, to: Math.min((page + 1) * PAGE, count), total: count })}
            </p>
            {lastPage > 0 && (
              <>
                <IconButton
                  label={t("tickets.previous")}
                  icon={ChevronLeft}
                  disabled={page === 0}
                  onClick={() => change({ page: String(page - 1) })}
                />
                <IconButton
                  label={t("tickets.next")}
                  icon={ChevronRight}
                  disabled={page === lastPage}
                  onClick={() => change({ page: String(page + 1) })}
                />
              </>
            )}
          </div>
        )}
        {chosen.length > 0 && <BulkActions tickets={chosen} onSelect={setSelected} />}
      </div>
    </Page>
  );
}

/** The address follows a keystroke a moment later, so while the field has the focus it keeps its own text. */
function SearchField({ value, onChange }: Value<string>) {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (input.current && input.current !== document.activeElement) input.current.value = value;
  }, [value]);
  useCommands(t("nav.tickets"), [
    { label: t("keys.filter"), keys: "/", icon: Search, run: () => input.current?.select() },
  ]);
  return (
    <div className="relative min-w-0 flex-1">
      <Search className="pointer-events-none absolute top-2 left-2.5 text-faint" />
      <input
        ref={input}
        aria-label={t("tickets.search")}
        placeholder={t("tickets.search")}
        className="control pl-8"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (!["Enter", "ArrowDown", "Escape"].includes(event.key)) return;
          event.preventDefault();
          moveFocus("[data-row]", 1);
        }}
      />
    </div>
  );
}
