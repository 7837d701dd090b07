import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, MessageSquare, Network, Send } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Ticket, type TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { offers } from "@/api/ticket";
import { ActionButton } from "@/ui/ActionButton";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { Markdown } from "@/ui/Markdown";
import { ErrorNotice } from "@/ui/Notice";
import { useStored } from "@/ui/stored";
import { ArchitectDialog } from "./ArchitectDialog";

type Props = { ticket: TicketWithDiff; hint?: string; withoutSummary?: boolean };

/** Answers the analyst or the reproducer, overrules it, or passes its question on to the reporter. */
export function Answer({ ticket, hint, withoutSummary }: Props) {
  const { t } = useTranslation();
  const [typed, setTyped] = useStored<string>(`answer:${ticket.id}`);
  const [dialog, setDialog] = useState<"architect" | "reporter">();
  const close = () => setDialog(undefined);
  const field = useRef<HTMLTextAreaElement>(null);
  useCommands(t("report.ticket"), [
    !offers(ticket, "read_diff") && {
      label: t("answer.write"),
      keys: "r",
      icon: MessageSquare,
      run: () => field.current?.focus(),
    },
    offers(ticket, "ask_reporter") && {
      label: t("answer.askReporter"),
      keys: "q",
      icon: Send,
      run: () => setDialog("reporter"),
    },
  ]);
  const send = useMutation({
    mutationFn: () => commands.sendFeedback(ticket.id, typed ?? "", []),
    onSuccess: () => setTyped(null),
  });
  return (
    <Form className="mt-1 flex max-w-180 flex-col gap-2 text-ink" disabled={send.isPending} onSubmit={send.mutate}>
      {ticket.summary && !withoutSummary && <Markdown text={ticket.summary} />}
      {ticket.question_was_sent && <p className="text-muted">{t("answer.wasSent")}</p>}
      <TextArea
        ref={field}
        onKeyUp={({ key, currentTarget }) => key === "Escape" && currentTarget.blur()}
        required
        rows={2}
        label={t("answer.label")}
        placeholder={hint ?? t("answer.noChangeHint")}
        value={typed ?? ""}
        onChange={(text) => setTyped(text || null)}
      />
      <ErrorNotice error={send.error} />
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" busy={send.isPending} disabled={!typed?.trim()}>
          {t("answer.send")}
        </Button>
        {offers(ticket, "ask_reporter") && (
          <Button icon={Send} onClick={() => setDialog("reporter")}>
            {t("answer.askReporter")}
          </Button>
        )}
        {offers(ticket, "dismiss") && (
          <ActionButton icon={Check} run={() => commands.dismissTicket(ticket.id)}>
            {t("ticket.dismiss")}
          </ActionButton>
        )}
        {offers(ticket, "overrule") && (
          <ActionButton run={() => commands.overruleVerdict(ticket.id)}>{t("answer.overrule")}</ActionButton>
        )}
        {ticket.actions.suggested.includes("hand_to_architect") && (
          <Button icon={Network} onClick={() => setDialog("architect")}>
            {t("architect.hand")}
          </Button>
        )}
      </div>
      {dialog === "architect" && <ArchitectDialog ticket={ticket} onClose={close} />}
      {dialog === "reporter" && <AskReporterDialog ticket={ticket} onClose={close} />}
    </Form>
  );
}

/** Shows the comment that will be posted on the tracker, and lets the user change it. */
function AskReporterDialog({ ticket, onClose }: { ticket: Ticket; onClose: () => void }) {
  const { t } = useTranslation();
  const draft = useQuery(queries.questionForReporter(ticket.id));
  const [edited, setEdited] = useStored<string>(`reporter:${ticket.id}`);
  const text = edited ?? draft.data ?? "";
  const send = useMutation({
    mutationFn: () => commands.askReporter(ticket.id, text),
    onSuccess: () => {
      setEdited(null);
      onClose();
    },
  });
  return (
    <FormDialog
      title={t("answer.askReporter")}
      description={t("answer.askReporterHint")}
      submit={t("answer.post")}
      disabled={!text.trim()}
      state={send}
      onSubmit={send.mutate}
      onClose={onClose}
    >
      <Loaded query={draft}>
        {() => <TextArea autoFocus rows={7} label={t("comment.label")} value={text} onChange={setEdited} />}
      </Loaded>
    </FormDialog>
  );
}
