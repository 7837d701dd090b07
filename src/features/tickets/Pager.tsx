import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowRight, ChevronDown, ChevronUp } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate, useSearchParams } from "react-router";
import { commands, type Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { showError } from "@/ui/action";
import { Button, IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { type Cursor, cursorKey } from "@/ui/cursor";
import { paths } from "@/ui/paths";
import { remember } from "@/ui/remembered";
import { inboxList } from "./inbox";

/** A ticket's id and its project's. */
type Entry = [string, string];

/**
 * The ticket after or before `id`. The order is that of `opened`, the list as it was when the ticket was opened, because
 * the ticket may have left the list since. Past one end it goes on from the other.
 */
export function neighbour(id: string, step: 1 | -1, opened: Entry[], now: Entry[]): Entry | undefined {
  const ordered = (list: Entry[]) => (step === 1 ? list : list.toReversed());
  const others = new Map(ordered(now).filter(([other]) => other !== id));
  const before = ordered(opened);
  const beyond = before.slice(before.findIndex(([other]) => other === id) + 1);
  return beyond.find(([other]) => others.has(other)) ?? [...others][0];
}

/** Where the ticket is among those that need the user, and the way to the next and the previous. */
export function Pager({ ticket }: { ticket: Ticket }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const client = useQueryClient();
  const [params] = useSearchParams();
  const [{ address, projectId, filter }] = useState(inboxList);
  const now = useQuery(queries.ticketIds(projectId, filter)).data;
  const index = now?.findIndex(([id]) => id === ticket.id) ?? -1;
  const [opened, setOpened] = useState<Entry[]>();
  if (!opened && index >= 0) setOpened(now);

  const nextId = now && neighbour(ticket.id, 1, opened ?? now, now)?.[0];
  useEffect(() => {
    if (nextId) client.prefetchQuery(queries.ticket(nextId));
  }, [client, nextId]);
  useEffect(() => {
    if (index >= 0) remember<Cursor>(cursorKey(address), { id: ticket.id, index });
  }, [address, index, ticket.id]);

  const goIn = (step: 1 | -1, list: Entry[]) => {
    const found = neighbour(ticket.id, step, opened ?? list, list);
    // Someone who is reading code goes on reading code.
    navigate(found ? paths.ticket(found[1], found[0]) + (params.get("tab") === "files" ? "?tab=files" : "") : address);
  };
  const go = (step: 1 | -1) => () => {
    // Not through the query, which any ticket's change would cancel.
    if (now) goIn(step, now);
    else commands.listTicketIds(projectId, filter).then((list) => goIn(step, list), showError);
  };
  useCommands(t("nav.inbox"), [
    { label: t("pager.next"), keys: "n", icon: ChevronDown, run: go(1) },
    { label: t("pager.previous"), keys: "p", icon: ChevronUp, run: go(-1) },
  ]);
  if (!now || (!opened && now.length === 0)) return null;
  const isDealtWith = opened !== undefined && index < 0;
  return (
    <nav aria-label={t("pager.title")} className="flex shrink-0 items-center">
      <p role="status" className="mr-1.5 whitespace-nowrap text-faint text-xs tabular-nums">
        {index >= 0
          ? t("pager.place", { place: index + 1, total: now.length })
          : t("pager.left", { count: now.length })}
      </p>
      {nextId && <IconButton label={t("pager.previous")} icon={ChevronUp} onClick={go(-1)} />}
      {isDealtWith ? (
        <Button variant="primary" icon={ArrowRight} onClick={go(1)}>
          {t(nextId ? "pager.next" : "pager.back")}
        </Button>
      ) : (
        nextId && <IconButton label={t("pager.next")} icon={ChevronDown} onClick={go(1)} />
      )}
    </nav>
  );
}
