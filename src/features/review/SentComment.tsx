import { Bot, Check, CircleCheck, Reply, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { type CommentThread, commands, type LineComment } from "@/api/bindings";
import { ActionButton } from "@/ui/ActionButton";
import { IconButton } from "@/ui/Button";
import { Markdown } from "@/ui/Markdown";
import { paths } from "@/ui/paths";
import { visible } from "@/ui/visible";

type Props = {
  attemptId: string;
  thread: CommentThread;
  /** Names its file and line, with a link there. */
  withPlace?: boolean;
  onReply?: () => void;
};

/** A comment of a review that was sent, with the agent's reply. A resolved one takes a single line. */
export function SentComment({ attemptId, thread, withPlace, onReply }: Props) {
  const { t } = useTranslation();
  const { number, author, comment, outdated, reply, resolved } = thread;
  const { path, line, start_line, old_side, body } = comment;
  return (
    <figure aria-label={t("comment.numbered", { number })} className="rounded-lg border border-line-strong bg-raised">
      <div className="flex items-center gap-2 py-0.5 pr-0.5 pl-3 text-muted text-xs">
        {resolved && <CircleCheck role="img" aria-label={t("comment.resolved")} className="text-good" />}
        <span className="whitespace-nowrap font-medium text-ink">{t(`comment.author.${author}`)}</span>
        {withPlace ? (
          <Link
            to={paths.file(path, old_side ? undefined : (line ?? undefined))}
            className="truncate font-mono text-accent-ink hover:underline"
          >
            <PlaceName comment={comment} />
          </Link>
        ) : (
          start_line &&
          line && <span className="whitespace-nowrap">{t("comment.lines", { from: start_line, to: line })}</span>
        )}
        {outdated && !resolved && <span className="truncate rounded bg-hover px-1.5">{t("comment.outdated")}</span>}
        <span className="min-w-0 flex-1 truncate">{resolved && visible(body)}</span>
        {onReply && !resolved && <IconButton label={t("comment.reply")} icon={Reply} onClick={onReply} />}
        <ActionButton
          variant="ghost"
          icon={resolved ? Undo2 : Check}
          run={() => commands.resolveComment(attemptId, number, !resolved)}
        >
          {t(resolved ? "comment.reopen" : "comment.resolve")}
        </ActionButton>
      </div>
      {!resolved && (
        <div className="px-3 pb-2">
          <Markdown text={body} />
        </div>
      )}
      {!resolved && reply && (
        <div className="border-t px-3 py-2">
          <p className="mb-0.5 flex items-center gap-1.5 font-medium text-xs">
            <Bot className="text-faint" />
            {t("comment.agentsReply")}
          </p>
          <Markdown text={reply} />
        </div>
      )}
    </figure>
  );
}

export function PlaceName({ comment: { path, line, start_line, old_side } }: { comment: LineComment }) {
  const { t } = useTranslation();
  if (!line) return visible(path);
  return t(old_side ? "comment.atOldLine" : "comment.atLine", {
    path: visible(path),
    line: start_line ? `${start_line}-${line}` : line,
  });
}
