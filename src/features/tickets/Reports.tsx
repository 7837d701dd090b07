// biome-ignore-all lint/suspicious/noArrayIndexKey: a ticket's fields and comments have no id, and never move

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { FileSearch, type LucideIcon, Maximize2, Paperclip, Ticket, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Attachment, StepKind, TicketContent, TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { focusableIfScrolls } from "@/ui/focus";
import { Markdown } from "@/ui/Markdown";
import { Time } from "@/ui/Time";
import { visible } from "@/ui/visible";

/** The ticket and the agents' reports, side by side. `short` leaves room for a fix below. */
export function Reports({ ticket, short }: { ticket: TicketWithDiff; short: boolean }) {
  const { t } = useTranslation();
  const { content, analyst_report, developer_report } = ticket;
  const lastOf = (...kinds: StepKind[]) =>
    ticket.steps.findLast(({ kind, status }) => kinds.includes(kind) && status === "succeeded")?.kind;
  const analyst = lastOf("analyze", "plan") === "plan" ? "planner" : "analyst";
  const developer = lastOf("develop", "integrate") === "integrate" ? "integrator" : "developer";
  return (
    <div className="grid auto-cols-fr grid-flow-col divide-x overflow-clip rounded-lg border">
      <Report icon={Ticket} title={t("report.ticket")} short={short}>
        <Content ticketId={ticket.id} content={content} asSource={ticket.question === "untrusted_reporter"} />
      </Report>
      {analyst_report && (
        <Report icon={FileSearch} title={t(`report.${analyst}`)} short={short}>
          <Markdown text={analyst_report} />
        </Report>
      )}
      {developer_report && (
        <Report icon={Wrench} title={t(`report.${developer}`)} short={short}>
          <Markdown text={developer_report} />
        </Report>
      )}
    </div>
  );
}

type ReportProps = { icon: LucideIcon; title: string; short: boolean; children: ReactNode };

function Report({ icon: Icon, title, short, children }: ReportProps) {
  const { t } = useTranslation();
  const [enlarged, setEnlarged] = useState(false);
  return (
    <section aria-label={title} className="min-w-0">
      <div className="flex h-9 items-center gap-1.5 pr-1 pl-3 text-muted">
        <Icon className="text-faint" />
        <h2 className="flex-1 truncate font-medium text-xs">{title}</h2>
        {short && (
          <IconButton label={t("report.enlarge", { title })} icon={Maximize2} onClick={() => setEnlarged(true)} />
        )}
      </div>
      <div
        tabIndex={short ? 0 : undefined}
        className={clsx(
          "px-3 pb-4 -outline-offset-2",
          short && "mask-b-from-[calc(100%-1rem)] max-h-36 overflow-y-auto",
        )}
      >
        {children}
      </div>
      {enlarged && (
        <Dialog wide title={title} onClose={() => setEnlarged(false)}>
          <div ref={focusableIfScrolls} className="mt-3 overflow-y-auto px-5 pb-5">
            {children}
          </div>
        </Dialog>
      )}
    </section>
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
