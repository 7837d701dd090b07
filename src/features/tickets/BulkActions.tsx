import { Ban, CircleX, RotateCw, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type Ticket } from "@/api/bindings";
import { canDiscard, isOpen, isStopped } from "@/api/ticket";
import { ActionButton } from "@/ui/ActionButton";
import { showError, useAction } from "@/ui/action";
import { Button, IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";

type Props = { tickets: Ticket[]; onSelect: (ids: string[]) => void };

/** Each action takes those of the selected tickets that it makes sense for. Any that it fails on stay selected. */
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
  const stopped = tickets.filter(isStopped);
  const open = tickets.filter(isOpen);
  const unsettled = tickets.filter(canDiscard);
  const discard = useAction(() => forEach(unsettled, commands.discardTicket));
  return (
    <div className="floating sticky bottom-4 z-20 mx-auto flex items-center gap-2 py-1.5 pr-1.5 pl-3">
      <p role="status" className="mr-1 font-medium">
        {t("tickets.selected", { count: tickets.length })}
      </p>
      <ActionButton icon={RotateCw} disabled={stopped.length === 0} run={() => forEach(stopped, commands.retryTicket)}>
        {t("ticket.retry")}
      </ActionButton>
      <ActionButton
        icon={CircleX}
        disabled={open.length === 0}
        run={() => forEach(open.toReversed(), commands.cancelTicket)}
      >
        {t("tickets.cancel")}
      </ActionButton>
      <Button variant="danger" icon={Ban} disabled={unsettled.length === 0} onClick={() => setDiscarding(true)}>
        {t("discard.open")}
      </Button>
      <IconButton label={t("tickets.clear")} icon={X} onClick={() => onSelect([])} />
      {discarding && (
        <FormDialog
          danger
          title={t("tickets.discardTitle", { count: unsettled.length })}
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
