// What has become of a ticket on its tracker: who has it, whether it is still wanted, and how it has changed.

import { useMutation } from "@tanstack/react-query";
import { GitMerge, History, UsersRound } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type TicketChange, type TicketWithDiff } from "@/api/bindings";
import { isClosed, offers } from "@/api/ticket";
import { formatMoment } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { focusableIfScrolls } from "@/ui/focus";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { visible } from "@/ui/visible";

type Props = { ticket: TicketWithDiff };

export function Tracked({ ticket }: Props) {
  const { t } = useTranslation();
  const { id, status, outcome, changes, tracking } = ticket;
  const { departure, in_base, trouble } = tracking;
  const held = ticket.route.pull?.held_comments ?? [];
  return (
    <>
      {offers(ticket, "take_over") && <Taken ticket={ticket} />}
      {departure && (status === "Cancelled" || outcome === "fix_ready") && (
        <Notice
          tone="warn"
          title={t(`live.departure.${departure}`)}
          actions={
            offers(ticket, "retry") && (
              <ActionButton run={() => commands.retryTicket(id)}>{t("live.goOn")}</ActionButton>
            )
          }
        >
          {t(status === "Cancelled" ? "live.stopped" : "live.kept")}
        </Notice>
      )}
      {held.length > 0 && !isClosed(ticket) && (
        <Notice tone="warn" title={t("live.heldComments")}>
          <dl ref={focusableIfScrolls} className="max-h-60 overflow-y-auto">
            {held.map((comment) => (
              <div key={comment.id} className="mt-1">
                <dt className="text-xs">{t("live.comment", { author: comment.author })}</dt>
                <dd className="whitespace-pre-wrap text-ink">{visible(comment.body)}</dd>
              </div>
            ))}
          </dl>
        </Notice>
      )}
      {in_base && (
        <Notice tone="good" icon={GitMerge} title={t("live.inBase")}>
          {t("live.inBaseHint")}
        </Notice>
      )}
      {changes.length > 0 && !isClosed(ticket) && (
        <Notice tone="warn" icon={History} title={t("live.stale")}>
          <dl
            ref={focusableIfScrolls}
            className="mt-1 grid max-h-60 grid-cols-[fit-content(30%)_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1 overflow-y-auto"
          >
            {changes.map((change) => (
              <Change key={JSON.stringify(change)} change={change} />
            ))}
          </dl>
          <div className="flex gap-2 text-ink">
            {offers(ticket, "restart") && ticket.question !== "untrusted_reporter" && (
              <ActionButton run={() => commands.acceptTicketChanges(id).then(() => commands.restartTicket(id, null))}>
                {t("live.again")}
              </ActionButton>
            )}
            <ActionButton run={() => commands.acceptTicketChanges(id)}>{t("live.accept")}</ActionButton>
          </div>
        </Notice>
      )}
      <ErrorNotice
        error={trouble}
        actions={<ActionButton run={() => commands.refreshTicket(id)}>{t("common.tryAgain")}</ActionButton>}
      />
    </>
  );
}

function Change({ change }: { change: TicketChange }) {
  const { t } = useTranslation();
  const row = (label: string, after: string, before?: string) => (
    <>
      <dt className="text-xs">{label}</dt>
      <dd className="whitespace-pre-wrap text-ink">
        {before && <del className="line-clamp-3 text-muted">{visible(before)}</del>}
        {visible(after)}
      </dd>
    </>
  );
  switch (change.kind) {
    case "title":
      return row(t("tickets.title"), change.after, change.before);
    case "description":
      return row(t("live.description"), change.after, change.before);
    case "field":
      return row(change.label, change.after, change.before);
    case "comment":
      return row(t("live.comment", { author: change.comment.author }), change.comment.body);
    case "attachment":
      return row(t("live.attachment"), change.name);
  }
}

function Taken({ ticket }: Props) {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const takeOver = useMutation({
    mutationFn: () => commands.takeOverTicket(ticket.id),
    onSuccess: () => setAsking(false),
  });
  const { claim } = ticket.tracking;
  return (
    <Notice
      tone="neutral"
      icon={UsersRound}
      title={claim ? t("team.taken", { name: claim.name }) : t("team.takenBySomeone")}
      actions={<Button onClick={() => setAsking(true)}>{t("team.takeOver")}</Button>}
    >
      {claim && (claim.until ? t("team.lapses", { until: formatMoment(claim.until) }) : t("team.finished"))}
      {asking && (
        <FormDialog
          title={t("team.takeOverTitle")}
          description={t("team.takeOverHint")}
          submit={t("team.takeOver")}
          state={takeOver}
          onSubmit={takeOver.mutate}
          onClose={() => setAsking(false)}
        />
      )}
    </Notice>
  );
}
