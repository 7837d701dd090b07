import clsx from "clsx";
import { Bot, ListChecks, type LucideIcon, MessageSquareQuote, UserRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { LineComment, Review, ReviewAuthor } from "@/api/bindings";
import { Button } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { focusableIfScrolls } from "@/ui/focus";
import { Markdown } from "@/ui/Markdown";
import { Card } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Time } from "@/ui/Time";

/** Matches the first line that is not a heading. */
const FIRST_PROSE = /^[^#\s].*/m;

const icons: Record<ReviewAuthor, LucideIcon> = {
  user: UserRound,
  agent: Bot,
  checks: ListChecks,
  reporter: MessageSquareQuote,
};

/** The reviews by the user, the reviewer agent and the checks. The latest is shown, and a click shows the others. */
export function Reviews({ reviews }: { reviews: Review[] }) {
  const { t } = useTranslation();
  const [everyOne, setEveryOne] = useState(false);
  if (reviews.length === 0) return null;
  const earlier = reviews.length - 1;
  const toggle = earlier > 0 && (
    <Button variant="ghost" className="-mr-1.5 text-xs" aria-expanded={everyOne} onClick={() => setEveryOne(!everyOne)}>
      {everyOne ? t("reviews.hideEarlier") : t("reviews.earlier", { count: earlier })}
    </Button>
  );
  return (
    <Card>
      <ol aria-label={t("reviews.title")} className="divide-y">
        {reviews.slice(everyOne ? 0 : earlier).map((review) => (
          <li key={review.id}>
            <Disclosure
              defaultOpen={
                review === reviews.at(-1) && review.author === "agent" && review.verdict === "request_changes"
              }
              headerClassName="h-9 px-3"
              summary={<Summary review={review} />}
              aside={review === reviews.at(-1) && toggle}
            >
              <div ref={focusableIfScrolls} className="flex max-h-80 flex-col gap-2 overflow-y-auto pr-3 pb-3 pl-8.5">
                <Markdown text={review.body} />
                {review.comments.map((comment, index) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: a sent review never changes
                  <QuotedComment key={index} comment={comment} />
                ))}
              </div>
            </Disclosure>
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Summary({ review: { author, verdict, commit, body, comments, created_at } }: { review: Review }) {
  const { t } = useTranslation();
  const Icon = icons[author];
  const approves = verdict === "approve";
  const said = approves
    ? author === "user"
      ? "youApproved"
      : "approved"
    : author === "user" && commit === null
      ? "answered"
      : author;
  return (
    <>
      <Icon className={approves ? "text-good" : "text-faint"} />
      <span className={clsx("whitespace-nowrap font-medium", approves && "text-good")}>{t(`reviews.${said}`)}</span>
      <span className="flex-1 truncate text-faint group-aria-expanded:invisible">
        {author !== "checks" && <Sentence text={(body || comments[0]?.body)?.match(FIRST_PROSE)?.[0] ?? ""} />}
      </span>
      {comments.length > 0 && (
        <span className="whitespace-nowrap text-muted text-xs">{t("comment.count", { count: comments.length })}</span>
      )}
      <Time at={created_at} className="whitespace-nowrap text-faint text-xs" />
    </>
  );
}

export function QuotedComment({ comment: { path, line, old_side, body } }: { comment: LineComment }) {
  const { t } = useTranslation();
  return (
    <div className="min-w-0 flex-1 border-l-2 pl-2.5">
      <p className="truncate font-mono text-faint text-xs">
        {line ? t(old_side ? "comment.atOldLine" : "comment.atLine", { path, line }) : path}
      </p>
      <Markdown text={body} />
    </div>
  );
}
