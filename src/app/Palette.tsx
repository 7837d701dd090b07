import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Search } from "lucide-react";
import { Dialog } from "radix-ui";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { queries } from "@/api/queries";
import { reference } from "@/api/ticket";
import { useDebounced } from "@/ui/clock";
import { commandGroups, shownKeys } from "@/ui/commands";
import { fold } from "@/ui/fold";
import { Keys } from "@/ui/Keys";
import { ErrorNotice } from "@/ui/Notice";
import { paths } from "@/ui/paths";
import { TicketState } from "@/ui/TicketState";
import { shownTitle } from "@/ui/visible";

const MOST_TICKETS = 12;
const item = "flex h-8 cursor-default items-center gap-2 rounded px-2 aria-selected:bg-hover";
const heading = (text: string) => <p className="px-2 pt-2 pb-1 font-medium text-faint text-xs">{text}</p>;

/** The commands of the view behind it, and a search of every project's tickets and reports. */
export function Palette({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [groups] = useState(commandGroups);
  const [opener] = useState(document.activeElement);
  const [typed, setTyped] = useState("");
  const [pointed, setPointed] = useState("");
  const chosen = useRef<() => void>(undefined);
  const search = useDebounced(typed.trim(), 60);
  const found = useQuery({
    ...queries.tickets(null, { search, order: "relevance", limit: MOST_TICKETS }),
    enabled: search !== "",
    placeholderData: keepPreviousData,
  });
  const tickets = (search && found.data) || [];
  const words = fold(typed).split(" ");
  const shown = groups.map(({ group, commands }) => ({
    group,
    commands: commands.filter(({ label, keysOnly }) => !keysOnly && words.every((word) => fold(label).includes(word))),
  }));
  const values = [
    ...shown.flatMap(({ group, commands }) => commands.map(({ label }) => `${group} ${label}`)),
    ...tickets.map(({ id }) => id),
  ];
  const choose = (run: () => void) => () => {
    chosen.current = run;
    onClose();
  };
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Dialog.Content
          aria-describedby={undefined}
          className="floating fixed inset-x-0 top-[12vh] mx-auto w-160"
          // A command runs once the focus is back, since it may open a dialog or move the focus itself.
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
            chosen.current?.();
          }}
        >
          <Dialog.Title className="sr-only">{t("keys.palette")}</Dialog.Title>
          <Command
            shouldFilter={false}
            vimBindings={false}
            label={t("keys.search")}
            value={values.includes(pointed) ? pointed : (values[0] ?? "")}
            onValueChange={setPointed}
          >
            <div className="flex items-center gap-2 border-b px-3">
              <Search className="text-faint" />
              <Command.Input
                value={typed}
                onValueChange={setTyped}
                placeholder={t("keys.hint")}
                className="h-11 flex-1 outline-none placeholder:text-faint"
              />
            </div>
            {found.error && (
              <div className="p-2">
                <ErrorNotice error={found.error} />
              </div>
            )}
            <Command.List label={t("keys.palette")} className="max-h-[55vh] scroll-py-8 overflow-y-auto p-1">
              {shown.map(
                ({ group, commands }) =>
                  commands.length > 0 && (
                    <Command.Group key={group} heading={heading(group)}>
                      {commands.map((command) => (
                        <Command.Item
                          key={command.label}
                          value={`${group} ${command.label}`}
                          onSelect={choose(command.run)}
                          className={item}
                        >
                          {command.icon && <command.icon className="text-faint" />}
                          <span className="flex-1 truncate">{command.label}</span>
                          <Keys keys={shownKeys(command)} className="text-faint" />
                        </Command.Item>
                      ))}
                    </Command.Group>
                  ),
              )}
              {tickets.length > 0 && (
                <Command.Group heading={heading(t("nav.tickets"))}>
                  {tickets.map((ticket) => (
                    <Command.Item
                      key={ticket.id}
                      value={ticket.id}
                      onSelect={choose(() => navigate(paths.ticket(ticket.project_id, ticket.id)))}
                      className={item}
                    >
                      <span className="text-muted tabular-nums">{reference(ticket)}</span>
                      <span className="flex-1 truncate">{shownTitle(ticket.title)}</span>
                      <span className="flex text-muted text-xs">
                        <TicketState ticket={ticket} />
                      </span>
                    </Command.Item>
                  ))}
                </Command.Group>
              )}
            </Command.List>
            {values.length === 0 && !found.isFetching && search === typed.trim() && (
              <p role="status" className="px-3 pb-4 text-faint">
                {t("keys.nothing")}
              </p>
            )}
          </Command>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
