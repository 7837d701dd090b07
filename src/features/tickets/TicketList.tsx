// A list of tickets of any length, with its search, filters, selection and preview.

import { useQuery } from "@tanstack/react-query";
import { PanelRight, SearchX } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import type { Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button, IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { useCursor } from "@/ui/cursor";
import { Later } from "@/ui/Later";
import { Empty, Loaded } from "@/ui/Loaded";
import { paths } from "@/ui/paths";
import { SearchField } from "@/ui/SearchField";
import { useStable } from "@/ui/stable";
import { useStored } from "@/ui/stored";
import { VirtualTable } from "@/ui/VirtualTable";
import { useWindowFits, WIDE_WINDOW } from "@/ui/width";
import { BulkActions } from "./BulkActions";
import { Filters } from "./Filters";
import type { Listing } from "./listing";
import { useTicketRows } from "./rows";
import { useSelection } from "./selection";
import { TicketRow } from "./TicketRow";
import { TicketColumns } from "./TicketTable";

// It brings the Markdown library, which the list itself doesn't need at launch.
const Preview = lazy(() => import("./Preview"));

const PREVIEW_WIDTH = 320;

type Props = {
  label: string;
  listing: Listing;
  /** Shown when the list is empty with no filter. */
  empty: ReactNode;
  /** More controls, beside the search. */
  controls?: ReactNode;
};

export function TicketList({ label, listing, empty, controls }: Props) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { address, projectId, filter, change } = listing;
  const [firstInView, setFirstInView] = useState(0);
  const { query, tickets, offset, count, total, isOutdated } = useTicketRows(projectId, filter, firstInView);
  const [cursor, setCursor] = useCursor(address, {
    ids: tickets.map(({ id }) => id),
    offset,
    count,
    isOutdated,
  });
  const current = tickets[cursor - offset];
  const selection = useSelection(listing, tickets, total === tickets.length);
  const [wantsPreview, setWantsPreview] = useStored<boolean>(`preview:${listing.isAcrossProjects ? "inbox" : "list"}`);
  const isWideWindow = useWindowFits(WIDE_WINDOW);
  const hasPreview = wantsPreview ?? (listing.isAcrossProjects && isWideWindow);
  const isWide = useWindowFits(WIDE_WINDOW + (hasPreview ? PREVIEW_WIDTH : 0));
  const togglePreview = () => setWantsPreview(!hasPreview);
  const projects = useQuery(queries.projects()).data ?? [];
  const named = projectId === null && projects.length > 1 ? projects : [];
  useCommands(t("keys.list"), [
    current && {
      label: t("keys.open"),
      keys: "Enter",
      keysOnly: true,
      run: () => navigate(paths.ticket(current.project_id, current.id)),
    },
    current && { label: t("keys.select"), keys: "x", keysOnly: true, run: () => selection.toggle(current) },
    { label: t("tickets.selectAll"), keys: "$mod+a", run: selection.selectAll },
    { label: t("tickets.preview"), keys: "Space", icon: PanelRight, run: togglePreview },
  ]);

  const toggle = useStable(selection.toggle);
  const point = useStable((ticket: Ticket) => setCursor(offset + tickets.indexOf(ticket)));
  const row = (index: number) => {
    const ticket = tickets[index - offset];
    return (
      ticket && (
        <TicketRow
          key={ticket.id}
          ticket={ticket}
          isWide={isWide}
          project={named.find(({ id }) => id === ticket.project_id)?.name}
          isSelected={selection.has(ticket)}
          onToggle={toggle}
          isCurrent={index === cursor}
          onPoint={point}
        />
      )
    );
  };
  const head = (
    <TicketColumns
      isWide={isWide}
      sorting={{ value: filter, onChange: ({ order, reversed }) => change({ order, reversed: reversed ? "1" : "" }) }}
      all={{ value: tickets.every(selection.has), onChange: (on) => (on ? selection.selectAll() : selection.set([])) }}
    />
  );
  const noMatch = (
    <Empty icon={SearchX} title={t("tickets.noneHere")} text={t("tickets.noneHereHint")}>
      <Button onClick={listing.clear}>{t("filters.clear")}</Button>
    </Empty>
  );
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div className="flex items-center gap-2 border-b px-6 py-2">
        <SearchField label={t("tickets.search")} value={filter.search} onChange={(search) => change({ search })} />
        {controls}
        <Filters listing={listing} />
        <p role="status" className="min-w-20 whitespace-nowrap text-right text-faint text-xs tabular-nums">
          {total !== undefined && t("tickets.count", { count: total })}
        </p>
        <IconButton label={t("tickets.preview")} icon={PanelRight} aria-pressed={hasPreview} onClick={togglePreview} />
      </div>
      <Loaded query={query}>
        {() =>
          count === 0 ? (
            <div className="pt-[8vh]">{filter.search || listing.filterCount > 0 ? noMatch : empty}</div>
          ) : (
            <div className="flex min-h-0 flex-1">
              <VirtualTable
                list={address}
                label={label}
                count={count}
                cursor={{ value: cursor, onChange: setCursor }}
                head={head}
                row={row}
                onFirstInView={setFirstInView}
              />
              {hasPreview && (
                // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
                <aside tabIndex={0} aria-label={t("tickets.previewTitle")} className="side-panel">
                  <Later>
                    <Suspense>{current && <Preview ticket={current} />}</Suspense>
                  </Later>
                </aside>
              )}
            </div>
          )
        }
      </Loaded>
      <BulkActions selected={selection.tickets} current={current} onSelect={selection.set} />
    </div>
  );
}
