// The tickets that match a tracker's filter and were not queued.
import { useQuery } from "@tanstack/react-query";
import { Archive, ListPlus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { type BacklogTicket, commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { reference } from "@/api/ticket";
import { formatDollars } from "@/i18n/format";
import { useAction } from "@/ui/action";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { useCursor } from "@/ui/cursor";
import { Tick } from "@/ui/Field";
import { Keys } from "@/ui/Keys";
import { Empty, Loaded } from "@/ui/Loaded";
import { ListPage } from "@/ui/Page";
import { PriorityLabel } from "@/ui/Priority";
import { useRemembered } from "@/ui/remembered";
import { SearchField } from "@/ui/SearchField";
import { TableHead, TableRow, VirtualTable } from "@/ui/VirtualTable";
import { shownTitle, visible } from "@/ui/visible";
import { BacklogPreview } from "./BacklogPreview";

const keyOf = ({ tracker_id, artifact_id }: BacklogTicket) => `${tracker_id} ${artifact_id}`;

export function BacklogPage({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const [search = "", setSearch] = useRemembered<string>(`backlog-search:${projectId}`);
  const backlog = useQuery(queries.backlog(projectId, search));
  const tickets = backlog.data ?? [];
  const list = `backlog:${projectId}:${search}`;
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
  useCommands(t("keys.list"), [
    current && { label: t("keys.select"), keys: "x", keysOnly: true, run: () => toggle(current) },
    current && !queue.isPending && { label: queueLabel, keys: "q", icon: ListPlus, run: queue.mutate },
  ]);
  const estimates = selected.flatMap(({ estimate }) => estimate?.usd ?? []);
  const cost =
    estimates.length > 0 &&
    estimates.length === selected.length &&
    formatDollars(estimates.reduce((sum, usd) => sum + usd));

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
      <th className="w-21">{t("ticket.priority")}</th>
      <th className="@2xl:table-cell hidden w-28">{t("ticket.assignees")}</th>
      <th className="@md:table-cell hidden w-22 pr-3 text-right">{t("backlog.estimate")}</th>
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
        <td className="pr-1">
          <PriorityLabel {...ticket} />
        </td>
        <td className="@2xl:table-cell hidden truncate text-muted text-xs">{ticket.assignees.join(", ")}</td>
        <td className="@md:table-cell hidden pr-3 text-right text-muted text-xs tabular-nums">
          {ticket.estimate ? formatDollars(ticket.estimate.usd) : t("usage.unknown")}
        </td>
      </TableRow>
    );
  };
  return (
    <ListPage title={t("backlog.title")} description={t("backlog.description")}>
      <div className="flex items-center gap-3 border-b px-6 py-2">
        <SearchField label={t("backlog.search")} value={search} onChange={setSearch} />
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
              title={t(search ? "tickets.noneHere" : "backlog.empty")}
              text={t("backlog.emptyHint")}
            />
          )
        }
      </Loaded>
    </ListPage>
  );
}
