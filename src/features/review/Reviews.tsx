import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Bot, ListChecks, type LucideIcon, MessageSquareQuote, Swords, UserRound } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { AttemptView, Review, ReviewAuthor } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Disclosure } from "@/ui/Disclosure";
import { Markdown } from "@/ui/Markdown";
import { ErrorNotice } from "@/ui/Notice";
import { Chapter } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Time } from "@/ui/Time";
import { SentComment } from "./SentComment";

/** Matches the first line that is not a heading. */
const FIRST_PROSE = /^[^#\s].*/m;

const icons: Record<ReviewAuthor, LucideIcon> = {
  user: UserRound,
  assistant: Bot,
  agent: Bot,
  checks: ListChecks,
  reporter: MessageSquareQuote,
  challenger: Swords,
};

/** Such a review is a list of failures, which the evidence shows better. */
const isOfTests = (author: ReviewAuthor) => author === "checks" || author === "challenger";

/** An attempt's reviews, by people, agents and checks. Those with an unresolved comment start open. */
export function Reviews({ attempt, reviews }: { attempt: AttemptView; reviews: Review[] }) {
  const { t } = useTranslation();
  const threads = useQuery({
    ...queries.comments(attempt),
    enabled: reviews.some(({ comments }) => comments.length > 0),
  });
  if (reviews.length === 0 || threads.isLoading) return null;
  return (
    <Chapter title={t("reviews.title")}>
      <ErrorNotice error={threads.error} />
      <ol>
        {reviews.map((review) => {
          const own = threads.data?.filter(({ review_id }) => review_id === review.id) ?? [];
          const isLatestRequest =
            review === reviews.at(-1) && !isOfTests(review.author) && review.verdict === "request_changes";
          return (
            <li key={review.id}>
              <Disclosure
                defaultOpen={isLatestRequest || own.some(({ resolved }) => !resolved)}
                headerClassName="h-8"
                summary={<Summary review={review} />}
              >
                <div className="flex flex-col gap-2 pb-3 pl-5.5">
                  {review.body && <Markdown text={review.body} />}
                  {own.map((thread) => (
                    <SentComment key={thread.number} withPlace attemptId={attempt.id} thread={thread} />
                  ))}
                </div>
              </Disclosure>
            </li>
          );
        })}
      </ol>
    </Chapter>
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
        {!isOfTests(author) && <Sentence text={(body || comments[0]?.body)?.match(FIRST_PROSE)?.[0] ?? ""} />}
      </span>
      {comments.length > 0 && (
        <span className="whitespace-nowrap text-muted text-xs">{t("comment.count", { count: comments.length })}</span>
      )}
      <Time at={created_at} className="whitespace-nowrap text-faint text-xs" />
    </>
  );
}
