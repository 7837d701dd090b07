import { useQuery } from "@tanstack/react-query";
import { Ban, CircleX, RotateCw, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { type Action, commands, type Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ActionButton } from "@/ui/ActionButton";
import { showError, useAction } from "@/ui/action";
import { Button, IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";

type Props = { tickets: Ticket[]; onSelect: (ids: string[]) => void };

/** Each action takes those of the selected tickets that offer it. Any that it fails on stay selected. */
export function BulkActions({ tickets, onSelect }: Props) {
  const { t } = useTranslation();
  const [discarding, setDiscarding] = useState(false);
  const forEach = async (chosen: Ticket[], command: (id: string) => Promise<unknown>) => {
    const failed = new Map<string, unknown>();
    for (const { id } of chosen) await command(id).catch((error: unknown) => failed.set(id, error));
    if (failed.size < chosen.length) toast(t("tickets.done", { count: chosen.length - failed.size }));
    if (failed.size > 0) showError([...failed.values()][0]);
    setDiscarding(false);
    onSelect([...failed.keys()]);
  };
  const offered = useQuery(queries.ticketActions(tickets.map(({ id }) => id))).data;
  const offering = (action: Action) => tickets.filter(({ id }) => offered?.get(id)?.includes(action));
  const [toRetry, toCancel, toDiscard] = [offering("retry"), offering("cancel"), offering("discard")];
  const discard = useAction(() => forEach(toDiscard, commands.discardTicket));
  return (
    <div className="floating sticky bottom-4 z-20 mx-auto flex items-center gap-2 py-1.5 pr-1.5 pl-3">
      <p role="status" className="mr-1 font-medium">
        {t("tickets.selected", { count: tickets.length })}
      </p>
      <ActionButton icon={RotateCw} disabled={toRetry.length === 0} run={() => forEach(toRetry, commands.retryTicket)}>
        {t("ticket.retry")}
      </ActionButton>
      <ActionButton
        icon={CircleX}
        disabled={toCancel.length === 0}
        run={() => forEach(toCancel.toReversed(), commands.cancelTicket)}
      >
        {t("tickets.cancel")}
      </ActionButton>
      <Button variant="danger" icon={Ban} disabled={toDiscard.length === 0} onClick={() => setDiscarding(true)}>
        {t("discard.open")}
      </Button>
      <IconButton label={t("tickets.clear")} icon={X} onClick={() => onSelect([])} />
      {discarding && (
        <FormDialog
          danger
          title={t("tickets.discardTitle", { count: toDiscard.length })}
          description={t("tickets.discardHint")}
          submit={t("discard.submit")}
          state={discard}
          onSubmit={discard.mutate}
          onClose={() => setDiscarding(false)}
        />
      )}
    </div>
  );
}
