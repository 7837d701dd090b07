import { useMutation, useQuery } from "@tanstack/react-query";
import { ArrowUpRight, GitPullRequest } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type CiStatus, commands, type PullRequestView, type Ticket } from "@/api/bindings";
import { queries } from "@/api/queries";
import { FormDialog } from "@/ui/Dialog";
import { ExternalLink } from "@/ui/ExternalLink";
import { Loaded } from "@/ui/Loaded";
import { Markdown } from "@/ui/Markdown";
import { Notice } from "@/ui/Notice";
import { Card } from "@/ui/Page";
import { type Tone, toneText } from "@/ui/tone";
import { shownTitle } from "@/ui/visible";

/** Shows what would be published, before anything is pushed. */
export function PullRequestDialog({ ticket, onClose }: { ticket: Ticket; onClose: () => void }) {
  const { t } = useTranslation();
  const preview = useQuery(queries.pullRequestPreview(ticket.id));
  const open = useMutation({
    mutationFn: () =>
      commands.handleTicket(ticket.id, { kind: "fix", branch: { kind: "default" }, pull_request: true }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      wide
      title={t("pull.open")}
      description={preview.data && t("pull.description", { head: preview.data.head, base: preview.data.base })}
      submit={t("pull.submit")}
      disabled={!preview.data}
      state={open}
      onSubmit={open.mutate}
      onClose={onClose}
    >
      {ticket.evidence === "checks_fail" && <Notice tone="warn" title={t("apply.failing")} />}
      <Loaded query={preview}>
        {({ title, body }) => (
          <Card className="shrink-0 p-3">
            <p className="mb-2 font-semibold text-base wrap-anywhere">{shownTitle(title)}</p>
            <Markdown text={body} />
          </Card>
        )}
      </Loaded>
    </FormDialog>
  );
}

const ciTones: Record<CiStatus, Tone> = {
  pending: "neutral",
  passed: "good",
  failed: "bad",
  none_ran: "neutral",
  needs_person: "warn",
};

/** A pull request's number, CI and reviews, as Orchai last read them. */
export function PullRequestPanel({ pull: { number, url, head, standing } }: { pull: PullRequestView }) {
  const { t } = useTranslation();
  const approvers = standing?.approvals.flatMap(([name, commit]) => (commit === head ? [name] : [])) ?? [];
  const blockers = standing?.blockers ?? [];
  const facts: ([string, Tone] | false)[] = standing
    ? [
        standing.closed && [t("pull.closed"), "neutral"],
        [t(`pull.ci.${standing.ci}`), ciTones[standing.ci]],
        approvers.length > 0 && [t("pull.approved", { names: approvers }), "good"],
        blockers.length > 0 && [t("pull.blocked", { names: blockers }), "warn"],
        approvers.length + blockers.length === 0 && [t("pull.noReview"), "neutral"],
        standing.conflicts && [t("pull.conflicts"), "warn"],
      ]
    : [[t("pull.notReadYet"), "neutral"]];
  return (
    <section
      aria-label={t("ticket.pullRequest")}
      className="flex flex-wrap items-center gap-x-4 gap-y-1 rounded-lg border px-3 py-2"
    >
      <ExternalLink href={url} className="flex items-center gap-1.5 font-semibold text-accent-ink hover:underline">
        <GitPullRequest />
        {t("pull.numbered", { number })}
        <ArrowUpRight />
      </ExternalLink>
      {facts.map(
        (fact) =>
          fact && (
            <span key={fact[0]} className={toneText[fact[1]]}>
              {fact[0]}
            </span>
          ),
      )}
    </section>
  );
}
