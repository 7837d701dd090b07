// What can be done to tickets from a list. The keys act on the selected tickets, or else on the current one.

import { useQuery } from "@tanstack/react-query";
import { AlarmClock, AlarmClockOff, Ban, Check, CircleDot, CircleX, GitMerge, RotateCw, Undo2, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { type Action, type Application, commands, type Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isSnoozed } from "@/api/ticket";
import { showError, useAction } from "@/ui/action";
import { Button, IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { FormDialog } from "@/ui/Dialog";
import { Keys } from "@/ui/Keys";
import { Menu, type MenuItem } from "@/ui/Menu";
import { useUndo } from "@/ui/undo";
import { BatchDialog } from "./BatchDialog";
import { SnoozeDialog } from "./SnoozeDialog";

/** The other actions are in a menu. */
const MOST_BUTTONS = 2;

type Props = { selected: Ticket[]; current?: Ticket; onSelect: (tickets: Ticket[]) => void };

/** Each action takes those of the tickets that offer it. The others stay selected, as do any that it fails on. */
export function BulkActions({ selected, current, onSelect }: Props) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<{ kind: "apply" | "snooze" | "discard"; tickets: Ticket[] }>();
  const close = () => setDialog(undefined);
  const deselect = (done: Ticket[]) => onSelect(selected.filter((ticket) => !done.some(({ id }) => id === ticket.id)));
  const forEach = useAction(async ([tickets, command]: [Ticket[], (id: string) => Promise<unknown>]) => {
    const failed = new Map<string, unknown>();
    for (const { id } of tickets) await command(id).catch((error: unknown) => failed.set(id, error));
    if (selected.length > 0 && failed.size < tickets.length)
      toast(t("tickets.done", { count: tickets.length - failed.size }));
    if (failed.size > 0) showError([...failed.values()][0]);
    close();
    deselect(tickets.filter(({ id }) => !failed.has(id)));
  });
  const [batch, setBatch] = useState<Application>();
  const undoing = useUndo();
  const undoBatch = (application: Application) => undoing.undo({ application, wholeBatch: true });
  const onApplied = (tickets: Ticket[], application: Application) => {
    close();
    deselect(tickets);
    setBatch(application);
    const action = { label: t("apply.undo"), onClick: () => undoBatch(application) };
    toast(t("batch.applied", { count: tickets.length, branch: application.branch }), { action, duration: 15_000 });
  };

  const subjects = selected.length > 0 ? selected : current ? [current] : [];
  const actions = useQuery({ ...queries.ticketActions(subjects.map(({ id }) => id)), enabled: subjects.length > 0 });
  const offering = (action: Action) => subjects.filter(({ id }) => actions.data?.get(id)?.includes(action));
  /** A key may be pressed before the actions of a new row are known, so they are asked for again. */
  const { mutate: withOffering } = useAction(async ([action, run]: [Action, (tickets: Ticket[]) => void]) => {
    const answers = await commands.listTicketActions(subjects.map(({ id }) => id));
    const tickets = subjects.filter((_, index) => answers[index]?.offered.includes(action));
    if (tickets.length > 0) run(tickets);
  });
  const item = (action: Action, look: Omit<MenuItem, "onSelect">, run: (tickets: Ticket[]) => void) => ({
    ...look,
    isOffered: offering(action).length > 0,
    onSelect: () => withOffering([action, run]),
  });
  const open = (kind: "apply" | "snooze" | "discard") => (tickets: Ticket[]) => setDialog({ kind, tickets });
  const each = (command: (id: string) => Promise<unknown>) => (tickets: Ticket[]) => forEach.mutate([tickets, command]);
  const isUnread = subjects.some(({ unread }) => unread);
  const items = [
    item("apply", { label: t("batch.open"), icon: GitMerge, keys: "a" }, open("apply")),
    item("retry", { label: t("ticket.retry"), icon: RotateCw, keys: "Shift+r" }, each(commands.retryTicket)),
    item("dismiss", { label: t("ticket.dismiss"), icon: Check, keys: "d" }, each(commands.dismissTicket)),
    subjects.some(isSnoozed)
      ? item(
          "snooze",
          { label: t("snooze.end"), icon: AlarmClockOff, keys: "h" },
          each((id) => commands.snoozeTicket(id, null)),
        )
      : item("snooze", { label: t("snooze.open"), icon: AlarmClock, keys: "h" }, open("snooze")),
    // The last in the queue goes first, so that none starts in the place of a cancelled one.
    item("cancel", { label: t("tickets.cancel"), icon: CircleX }, (tickets) =>
      each(commands.cancelTicket)(tickets.toReversed()),
    ),
    {
      label: t(isUnread ? "tickets.markRead" : "tickets.markUnread"),
      icon: CircleDot,
      keys: "u",
      isOffered: true,
      onSelect: () => each((id) => commands.markTicketRead(id, isUnread))(subjects),
    },
    item("discard", { label: t("discard.open"), icon: Ban, keys: "Shift+d", danger: true }, open("discard")),
  ];
  useCommands(t("nav.tickets"), [
    ...items.map((item) => subjects.length > 0 && { ...item, keysOnly: !item.isOffered, run: item.onSelect }),
    selected.length > 0 && { label: t("tickets.clear"), keys: "Escape", icon: X, run: () => onSelect([]) },
    batch && { label: t("batch.undo"), keys: "Shift+u", icon: Undo2, run: () => undoBatch(batch) },
  ]);
  const offered = items.filter(({ isOffered }) => isOffered);
  return (
    <>
      {selected.length > 0 && (
        <div className="floating absolute inset-x-0 bottom-4 z-20 mx-auto flex w-fit items-center gap-2 py-1.5 pr-1.5 pl-3">
          <p role="status" className="mr-1 whitespace-nowrap font-medium">
            {t("tickets.selected", { count: selected.length })}
          </p>
          {offered.slice(0, MOST_BUTTONS).map(({ label, icon, keys, onSelect }) => (
            <Button key={label} icon={icon} disabled={forEach.isPending} onClick={onSelect}>
              {label}
              <Keys keys={keys} className="text-faint" />
            </Button>
          ))}
          <Menu label={t("ticket.moreActions")} items={offered.slice(MOST_BUTTONS)} />
          <IconButton label={t("tickets.clear")} icon={X} onClick={() => onSelect([])} />
        </div>
      )}

      {dialog?.kind === "apply" && <BatchDialog tickets={dialog.tickets} onApplied={onApplied} onClose={close} />}

      {dialog?.kind === "snooze" && (
        <SnoozeDialog
          onPick={(until) => each((id) => commands.snoozeTicket(id, until))(dialog.tickets)}
          onClose={close}
        />
      )}
      {dialog?.kind === "discard" && (
        <FormDialog
          danger
          title={t("tickets.discardTitle", { count: dialog.tickets.length })}
          description={t("tickets.discardHint")}
          submit={t("discard.submit")}
          state={forEach}
          onSubmit={() => each(commands.discardTicket)(dialog.tickets)}
          onClose={close}
        />
      )}
      {undoing.dialog}
    </>
  );
}
