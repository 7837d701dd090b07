import { useMutation } from "@tanstack/react-query";
import { GitMerge, GitPullRequest, MessageCircleQuestion, MessageSquare, X } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project } from "@/api/bindings";
import { isOwnIssue } from "@/api/services";
import { offers } from "@/api/ticket";
import { Button, IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/Field";
import { Markdown } from "@/ui/Markdown";
import { ApplyDialog } from "./ApplyDialog";
import { placeKey, useDraft } from "./draft";
import type { Fix } from "./fix";
import { PullRequestDialog } from "./PullRequest";
import { AskDialog } from "./Questions";
import { PlaceName } from "./SentComment";

/** The main actions on a fix. The most likely one is highlighted. */
export function ReviewActions({ fix, project }: { fix: Fix; project: Project }) {
  const { t } = useTranslation();
  const { ticket, attempt } = fix;
  const [dialog, setDialog] = useState<"apply" | "feedback" | "ask" | "pull">();
  const close = () => setDialog(undefined);
  const count = useDraft(attempt.id).comments.length;
  const isChosen = attempt.id === ticket.chosen_attempt_id;
  const canAsk = isChosen && offers(ticket, "ask_about_fix");
  const canOpenPull = isChosen && offers(ticket, "open_pull_request");
  useCommands(t("ticket.reviewTab"), [
    fix.canApply && { label: t("apply.open"), keys: "a", icon: GitMerge, run: () => setDialog("apply") },
    canOpenPull && { label: t("pull.open"), keys: "Shift+p", icon: GitPullRequest, run: () => setDialog("pull") },
    fix.canComment && { label: t("feedback.open"), keys: "r", icon: MessageSquare, run: () => setDialog("feedback") },
    canAsk && { label: t("ask.title"), keys: "q", icon: MessageCircleQuestion, run: () => setDialog("ask") },
  ]);
  const needsWork = fix.canComment && (count > 0 || fix.evidence?.level === "checks_fail");
  // Other tickets may be applied locally just as well, and pushing is the step that can't be undone.
  const prefersPull = canOpenPull && isOwnIssue(project.forge, ticket.source);
  const likely = ticket.outcome === "fix_ready" && (needsWork ? "feedback" : prefersPull ? "pull" : "apply");
  const opening = (name: typeof dialog) =>
    ({ variant: name === likely ? "primary" : "plain", onClick: () => setDialog(name) }) as const;
  return (
    <>
      {canAsk && <IconButton label={t("ask.title")} icon={MessageCircleQuestion} {...opening("ask")} />}
      {fix.canComment && (
        <Button icon={MessageSquare} {...opening("feedback")}>
          {t("feedback.open")}
          {count > 0 && (
            <span aria-hidden className="rounded-full bg-current/20 px-1.5 text-xs">
              {count}
            </span>
          )}
        </Button>
      )}
      {fix.canApply && (
        <Button icon={GitMerge} {...opening("apply")}>
          {t("apply.open")}
        </Button>
      )}
      {canOpenPull && (
        <Button icon={GitPullRequest} {...opening("pull")}>
          {t("pull.open")}
        </Button>
      )}
      {dialog === "feedback" && <FeedbackDialog fix={fix} onClose={close} />}
      {dialog === "apply" && <ApplyDialog fix={fix} project={project} onClose={close} />}
      {dialog === "ask" && <AskDialog ticket={ticket} onClose={close} />}
      {dialog === "pull" && <PullRequestDialog ticket={ticket} onClose={close} />}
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
            <div className="min-w-0 flex-1 border-l-2 pl-2.5">
              <p className="truncate font-mono text-faint text-xs">
                <PlaceName comment={comment} />
              </p>
              <Markdown text={comment.body} />
            </div>
            <IconButton label={t("comment.delete")} icon={X} onClick={() => draft.setComment(comment, "")} />
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}
