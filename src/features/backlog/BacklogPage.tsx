// The tickets that match a tracker's filter and were not queued.
import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Archive, ListPlus, ScanSearch } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { toast } from "sonner";
import { type BacklogTicket, commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { reference } from "@/api/ticket";
import { formatDollars } from "@/i18n/format";
import { useAction } from "@/ui/action";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { useCursor } from "@/ui/cursor";
import { Select, Tick } from "@/ui/Field";
import { Keys } from "@/ui/Keys";
import { Empty, Loaded } from "@/ui/Loaded";
import { ListPage } from "@/ui/Page";
import { PriorityLabel } from "@/ui/Priority";
import { paths } from "@/ui/paths";
import { useRemembered } from "@/ui/remembered";
import { SearchField } from "@/ui/SearchField";
import { SweepDialog } from "@/ui/SweepDialog";
import { resultOf, type SweepResult, SweepState } from "@/ui/SweepState";
import { TableHead, TableRow, VirtualTable } from "@/ui/VirtualTable";
import { shownTitle, visible } from "@/ui/visible";
import { BacklogPreview } from "./BacklogPreview";

const keyOf = ({ tracker_id, artifact_id }: BacklogTicket) => `${tracker_id} ${artifact_id}`;

type SweepFilter = SweepResult | "any" | "unswept";

const sweepFilters = [
  "reproduces",
  "same_failure",
  "need_info",
  "not_reproduced",
  "passes",
  "running",
  "held",
  "failed",
  "cancelled",
  "over_budget",
  "unswept",
] satisfies SweepFilter[];

const sweepOf = ({ sweep }: BacklogTicket) => (sweep ? resultOf(sweep) : "unswept");

export function BacklogPage({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const [search = "", setSearch] = useRemembered<string>(`backlog-search:${projectId}`);
  const backlog = useQuery(queries.backlog(projectId, search));
  const navigate = useNavigate();
  const [filter = "any", setFilter] = useRemembered<SweepFilter>(`backlog-sweep:${projectId}`);
  const found = backlog.data ?? [];
  const tickets = found.filter((ticket) => filter === "any" || sweepOf(ticket) === filter);
  const hasSweeps = filter !== "any" || found.some(({ sweep }) => sweep);
  const filters = sweepFilters.flatMap((value) => {
    const total = found.filter((ticket) => sweepOf(ticket) === value).length;
    const label = t("sweep.filterChoice", { result: t(`sweep.result.${value}`), total });
    return total > 0 || value === filter ? [{ value, label }] : [];
  });
  const list = `backlog:${projectId}:${search}:${filter}`;
  const [cursor, setCursor] = useCursor(list, {
    ids: tickets.map(keyOf),
    offset: 0,
    count: tickets.length,
    isOutdated: backlog.isFetching,
  });
  const current = tickets[cursor];
  const [picked, setPicked] = useState(new Set<string>());
  const toggle = (ticket: BacklogTicket) => {
    const next = new Set(picked);
    if (!next.delete(keyOf(ticket))) next.add(keyOf(ticket));
    setPicked(next);
  };
  const selected = tickets.filter((ticket) => picked.has(keyOf(ticket)));
  const subjects = selected.length > 0 ? selected : current ? [current] : [];
  const queue = useAction(async () => {
    const queued = await commands.queueBacklog(
      subjects.map(({ tracker_id, artifact_id }) => [tracker_id, artifact_id]),
    );
    toast(t("backlog.queued", { count: queued.length }));
  });
  const queueLabel =
    selected.length > 0 || !current
      ? t("backlog.queueSelected", { count: selected.length })
      : t("backlog.queue", { name: reference(current) });
  /** The tickets that the sweep's dialog is open for. An address also tells apart two trackers with the same ids. */
  const [toSweep, setToSweep] = useState<string[]>();
  const sweep = () => setToSweep(selected.map(({ url, artifact_id }) => url ?? artifact_id));
  const sweepLabel = selected.length > 0 ? t("sweep.some", { count: selected.length }) : t("sweep.all");
  const swept = current?.sweep;
  useCommands(t("keys.list"), [
    swept
      ? {
          label: t("keys.open"),
          keys: "Enter",
          keysOnly: true,
          run: () => navigate(paths.ticket(projectId, swept.ticket_id)),
        }
      : undefined,
    current && { label: t("keys.select"), keys: "x", keysOnly: true, run: () => toggle(current) },
    current && !queue.isPending && { label: queueLabel, keys: "q", icon: ListPlus, run: queue.mutate },
    current && { label: sweepLabel, keys: "s", icon: ScanSearch, run: sweep },
  ]);
  const estimates = selected.flatMap(({ estimate }) => estimate?.usd ?? []);
  const cost =
    estimates.length > 0 &&
    estimates.length === selected.length &&
    formatDollars(estimates.reduce((sum, usd) => sum + usd));

  // The sweep's column takes the room of those that matter least.
  const assignees = clsx("hidden", hasSweeps ? "@5xl:table-cell" : "@2xl:table-cell");
  const estimate = clsx("hidden pr-3 text-right", hasSweeps ? "@3xl:table-cell" : "@md:table-cell");
  const priority = clsx(hasSweeps && "@xl:table-cell hidden");
  const head = (
    <TableHead>
      <td className="w-9">
        <Tick
          aria-label={t("tickets.selectAll")}
          className="ml-3"
          value={selected.length === tickets.length}
          onChange={(on) => setPicked(new Set(on ? tickets.map(keyOf) : []))}
        />
      </td>
      <th className="w-20">{t("tickets.order.newest")}</th>
      <th>{t("tickets.title")}</th>
      {hasSweeps && <th className="@2xl:w-50 @md:w-44 w-32">{t("sweep.title")}</th>}
      <th className={clsx(priority, "w-21")}>{t("ticket.priority")}</th>
      <th className={clsx(assignees, "w-28")}>{t("ticket.assignees")}</th>
      <th className={clsx(estimate, "w-22")}>{t("backlog.estimate")}</th>
    </TableHead>
  );
  const row = (index: number) => {
    const ticket = tickets[index];
    if (!ticket) return null;
    const point = () => setCursor(index);
    return (
      <TableRow key={keyOf(ticket)} isCurrent={index === cursor} onOpen={point} onFocus={point}>
        <td>
          <Tick
            aria-label={t("tickets.select", { name: reference(ticket) })}
            className="ml-3"
            value={picked.has(keyOf(ticket))}
            onChange={() => toggle(ticket)}
          />
        </td>
        <td title={reference(ticket)} className="truncate text-faint text-xs tabular-nums">
          {reference(ticket)}
        </td>
        <td className="truncate pr-3">
          <span data-row tabIndex={-1} className="mr-2 outline-none">
            {shownTitle(ticket.title)}
          </span>
          <span className="text-faint">{visible(ticket.excerpt)}</span>
        </td>
        {hasSweeps && <td className="pr-2 text-xs">{ticket.sweep && <SweepState sweep={ticket.sweep} />}</td>}
        <td className={clsx(priority, "pr-1")}>
          <PriorityLabel {...ticket} />
        </td>
        <td className={clsx(assignees, "truncate text-muted text-xs")}>{ticket.assignees.join(", ")}</td>
        <td className={clsx(estimate, "text-muted text-xs tabular-nums")}>
          {ticket.estimate ? formatDollars(ticket.estimate.usd) : t("usage.unknown")}
        </td>
      </TableRow>
    );
  };
  return (
    <ListPage
      title={t("backlog.title")}
      description={t("backlog.description")}
      actions={
        current && (
          <Button icon={ScanSearch} onClick={sweep}>
            {sweepLabel}
            <Keys keys="s" className="text-faint" />
          </Button>
        )
      }
    >
      <div className="flex items-center gap-3 border-b px-6 py-2">
        <SearchField label={t("backlog.search")} value={search} onChange={setSearch} />
        {hasSweeps && (
          <Select<SweepFilter>
            aria-label={t("sweep.filter")}
            className="w-48"
            choices={[{ value: "any", label: t("sweep.anyResult") }, ...filters]}
            value={filter}
            onChange={setFilter}
          />
        )}
        <p role="status" className="whitespace-nowrap text-faint text-xs">
          {cost ? t("backlog.about", { cost }) : backlog.data && t("tickets.count", { count: tickets.length })}
        </p>
        {current && (
          <Button variant="primary" icon={ListPlus} busy={queue.isPending} onClick={() => queue.mutate()}>
            {queueLabel}
            <Keys keys="q" />
          </Button>
        )}
      </div>
      <Loaded query={backlog}>
        {() =>
          current ? (
            <div className="flex min-h-0 flex-1">
              <VirtualTable
                list={list}
                label={t("backlog.title")}
                count={tickets.length}
                cursor={{ value: cursor, onChange: setCursor }}
                head={head}
                row={row}
              />
              <BacklogPreview key={keyOf(current)} ticket={current} />
            </div>
          ) : (
            <Empty
              icon={Archive}
              title={t(search || filter !== "any" ? "tickets.noneHere" : "backlog.empty")}
              text={t("backlog.emptyHint")}
            />
          )
        }
      </Loaded>
      {toSweep && (
        <SweepDialog
          projectId={projectId}
          tickets={toSweep}
          onStarted={() => setPicked(new Set())}
          onClose={() => setToSweep(undefined)}
        />
      )}
    </ListPage>
  );
}
