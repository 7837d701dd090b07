// biome-ignore-all lint/suspicious/noArrayIndexKey: a ticket's fields and comments have no id, and never move

import { useQuery } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Attachment, AttemptView, TicketContent, TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { Markdown } from "@/ui/Markdown";
import { Chapter } from "@/ui/Page";
import { Time } from "@/ui/Time";
import { visible } from "@/ui/visible";

/** The ticket, then the reports that the agents wrote in one of its attempts. */
export function Reports({ ticket, attempt }: { ticket: TicketWithDiff; attempt: AttemptView }) {
  const { t } = useTranslation();
  const { architecture, reports } = attempt.progress;
  const { analyst_report, developer_report } = attempt.id === ticket.chosen_attempt_id ? ticket : (reports ?? {});
  const analysis = ticket.steps.findLast(
    ({ attempt_id, kind, status }) =>
      attempt_id === attempt.id && ["analyze", "plan"].includes(kind) && status === "succeeded",
  );
  const integration = architecture?.integrator_report;
  const author =
    attempt.id === ticket.sweep?.attempt_id ? "reproducer" : analysis?.kind === "plan" ? "planner" : "analyst";
  const chapters = [
    [t(`report.${author}`), analyst_report],
    // After an integration, the released key `developer_report` repeats that report in English.
    [t("report.developer"), integration && developer_report?.includes(integration) ? null : developer_report],
    [t("report.integrator"), integration],
  ] as const;
  return (
    <>
      <Chapter title={t("report.ticket")}>
        <Content ticketId={ticket.id} content={ticket.content} asSource={ticket.question === "untrusted_reporter"} />
      </Chapter>
      {chapters.map(
        ([title, text]) =>
          text && (
            <Chapter key={title} title={title}>
              <Markdown text={text} />
            </Chapter>
          ),
      )}
    </>
  );
}

/** Rendered Markdown hides some of its text, such as link definitions. Whoever vets a ticket must see all of it. */
function Source({ text }: { text: string }) {
  return <p className="whitespace-pre-wrap wrap-anywhere">{visible(text)}</p>;
}

function Content({ ticketId, content, asSource }: { ticketId: string; content: TicketContent; asSource: boolean }) {
  const { t } = useTranslation();
  const Text = asSource ? Source : Markdown;
  const fields = [
    // As Markdown, a reporter's name could hide part of itself.
    { label: t("ticket.reporter"), value: content.reporter && visible(content.reporter) },
    { label: t("tickets.status"), value: content.status },
    ...content.fields.map(({ label, value }) => ({ label, value: value && <Text text={value} /> })),
  ];
  return (
    <div className="flex flex-col gap-3">
      {content.description ? (
        <Text text={content.description} />
      ) : (
        <p className="text-faint">{t("report.noDescription")}</p>
      )}
      {content.attachments.map((attachment) => (
        <Attached key={attachment.id} ticketId={ticketId} attachment={attachment} />
      ))}
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] items-baseline gap-x-3 empty:hidden">
        {fields.map(
          ({ label, value }, index) =>
            value && (
              <div key={index} className="contents">
                <dt className="text-faint text-xs wrap-anywhere">{label}</dt>
                <dd className="wrap-anywhere">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {content.comments.map(({ author, at, body, private: restricted }, index) => (
        <article key={index} className="border-l-2 pl-2.5">
          <p className="flex gap-2 text-faint text-xs">
            <span className="font-medium text-muted">{author}</span>
            {at && <Time at={at} />}
            {restricted && t("report.private")}
          </p>
          <Text text={body} />
        </article>
      ))}
    </div>
  );
}

function Attached({ ticketId, attachment }: { ticketId: string; attachment: Attachment }) {
  const { id, name, file, skipped, skipped_i18n } = attachment;
  const { t } = useTranslation();
  const image = useQuery({ ...queries.attachment(ticketId, id), enabled: file !== null }).data;
  return (
    <figure className="flex flex-col items-start gap-1">
      {image && <img src={image} alt={name} className="max-w-full rounded border" />}
      <figcaption className="flex gap-1.5 text-muted text-xs wrap-anywhere">
        <Paperclip className="mt-0.5 text-faint" />
        {skipped ? t("report.skipped", { name, reason: say(skipped, skipped_i18n) }) : name}
      </figcaption>
    </figure>
  );
}
