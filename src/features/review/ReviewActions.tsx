import { useMutation } from "@tanstack/react-query";
import { GitMerge, MessageSquare, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project } from "@/api/bindings";
import { Button, IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/Field";
import { ApplyDialog } from "./ApplyDialog";
import { placeKey, useDraft } from "./draft";
import type { Fix } from "./fix";
import { QuotedComment } from "./Reviews";

/** The two actions on a fix. The more likely one is highlighted. */
export function ReviewActions({ fix, project }: { fix: Fix; project: Project }) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"apply" | "feedback">();
  const close = () => setDialog(undefined);
  const count = useDraft(fix.attempt.id).comments.length;
  useCommands(t("ticket.reviewTab"), [
    fix.canApply && { label: t("apply.open"), keys: "a", icon: GitMerge, run: () => setDialog("apply") },
    fix.canComment && { label: t("feedback.open"), keys: "r", icon: MessageSquare, run: () => setDialog("feedback") },
  ]);
  const awaited = fix.ticket.outcome === "fix_ready";
  const needsWork = fix.canComment && (count > 0 || fix.evidence?.level === "checks_fail");
  return (
    <>
      {fix.canComment && (
        <Button
          variant={awaited && needsWork ? "primary" : "plain"}
          icon={MessageSquare}
          onClick={() => setDialog("feedback")}
        >
          {t("feedback.open")}
          {count > 0 && (
            <span aria-hidden className="rounded-full bg-current/20 px-1.5 text-xs">
              {count}
            </span>
          )}
        </Button>
      )}
      {fix.canApply && (
        <Button
          variant={awaited && !needsWork ? "primary" : "plain"}
          icon={GitMerge}
          onClick={() => setDialog("apply")}
        >
          {t("apply.open")}
        </Button>
      )}
      {dialog === "feedback" && <FeedbackDialog fix={fix} onClose={close} />}
      {dialog === "apply" && <ApplyDialog fix={fix} project={project} onClose={close} />}
    </>
  );
}

function FeedbackDialog({ fix, onClose }: { fix: Fix; onClose: () => void }) {
  const { t } = useTranslation();
  const draft = useDraft(fix.attempt.id);
  const send = useMutation({
    mutationFn: () => commands.sendFeedback(fix.ticket.id, draft.body, draft.comments),
    onSuccess: () => {
      draft.clear();
      onClose();
    },
  });
  return (
    <FormDialog
      title={t("feedback.open")}
      description={t("feedback.description")}
      submit={t("feedback.send")}
      disabled={![draft, ...draft.comments].some(({ body }) => body.trim())}
      state={send}
      onSubmit={send.mutate}
      onClose={onClose}
    >
      <TextArea rows={5} label={t("feedback.overall")} value={draft.body} onChange={draft.setBody} />
      {draft.comments.length === 0 && <p className="text-faint text-xs">{t("feedback.noLineComments")}</p>}
      <ul className="flex flex-col gap-2 empty:hidden">
        {draft.comments.map((comment) => (
          <li key={placeKey(comment)} className="flex items-start gap-2">
            <QuotedComment comment={comment} />
            <IconButton label={t("comment.delete")} icon={X} onClick={() => draft.setComment(comment, "")} />
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}
