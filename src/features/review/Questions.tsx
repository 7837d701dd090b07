// Questions about a fix. An agent answers them, and the fix stays as it is.
import { useMutation, useMutationState } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { commands, type Explanation, type TicketWithDiff } from "@/api/bindings";
import { toError } from "@/api/error";
import { ActionButton } from "@/ui/ActionButton";
import { showError } from "@/ui/action";
import { Button, Spinner } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Keys } from "@/ui/Keys";
import { Markdown } from "@/ui/Markdown";
import { Chapter } from "@/ui/Page";
import { useStored } from "@/ui/stored";
import { Time } from "@/ui/Time";
import { visible } from "@/ui/visible";

export function Explanations({ explanations }: { explanations: Explanation[] }) {
  const { t } = useTranslation();
  if (explanations.length === 0) return null;
  return (
    <Chapter title={t("ask.history")}>
      <Answers explanations={explanations} />
    </Chapter>
  );
}

function Answers({ explanations }: { explanations: Explanation[] }) {
  return (
    <dl className="flex flex-col gap-1 empty:hidden">
      {explanations.map(({ question, answer, created_at }) => (
        <div key={created_at} className="mb-2">
          <dt className="mb-1 flex items-baseline justify-between gap-3 whitespace-pre-wrap font-medium wrap-anywhere">
            {visible(question)}
            <Time at={created_at} className="whitespace-nowrap font-normal text-faint text-xs" />
          </dt>
          <dd className="border-l-2 pl-3">
            <Markdown text={answer} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** It can be closed while the agent works. The answer then shows in the overview. */
export function AskDialog({ ticket, onClose }: { ticket: TicketWithDiff; onClose: () => void }) {
  const { t } = useTranslation();
  const [typed, setTyped] = useStored<string>(`question:${ticket.id}`);
  const mutationKey = ["ask", ticket.id];
  const ask = useMutation({
    mutationKey,
    mutationFn: () => commands.askAboutFix(ticket.id, typed ?? ""),
    onSuccess: () => setTyped(null),
    onError: (error) => toError(error).code !== "cancelled" && showError(error),
  });
  const isAsking = useMutationState({ filters: { mutationKey, status: "pending" } }).length > 0;
  return (
    <Dialog wide title={t("ask.title")} description={t("ask.description")} onClose={onClose}>
      <Form
        className="flex flex-col gap-3 overflow-y-auto px-5 py-4"
        disabled={isAsking || !typed?.trim()}
        onSubmit={ask.mutate}
      >
        <Answers explanations={ticket.explanations} />
        <TextArea
          autoFocus
          readOnly={isAsking}
          label={t("ask.label")}
          value={typed ?? ""}
          onChange={(text) => setTyped(text || null)}
        />
        <div className="flex items-center justify-end gap-2">
          {isAsking ? (
            <>
              <p role="status" className="flex flex-1 items-center gap-2 text-muted">
                <Spinner />
                {t("ask.waiting")}
              </p>
              <ActionButton run={() => commands.cancelErrand({ kind: "explanation", ticket_id: ticket.id })}>
                {t("ask.stop")}
              </ActionButton>
            </>
          ) : (
            <Button type="submit" variant="primary" disabled={!typed?.trim()}>
              {t("ask.submit")}
              <Keys keys="$mod+Enter" />
            </Button>
          )}
        </div>
      </Form>
    </Dialog>
  );
}
