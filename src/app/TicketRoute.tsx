// The review screen: what was asked, what was found, the evidence and the diff, under one header.

import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { Tabs } from "radix-ui";
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";
import type { TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOpen } from "@/api/ticket";
import { PlanPanel } from "@/features/architect/PlanPanel";
import { UnmetRequests } from "@/features/architect/UnmetRequests";
import { useReadOnOpen } from "@/features/notifications/seen";
import { Applications } from "@/features/review/Applications";
import { Changes } from "@/features/review/Changes";
import { EvidencePanel } from "@/features/review/EvidencePanel";
import { fixOf } from "@/features/review/fix";
import { HandEdits } from "@/features/review/HandEdits";
import { LeftOut } from "@/features/review/LeftOut";
import { ReviewActions } from "@/features/review/ReviewActions";
import { Reviews } from "@/features/review/Reviews";
import { AttemptSelect } from "@/features/tickets/AttemptSelect";
import { NextFix } from "@/features/tickets/NextFix";
import { OtherAttempt } from "@/features/tickets/OtherAttempt";
import { RefusedHosts } from "@/features/tickets/RefusedHosts";
import { Reports } from "@/features/tickets/Reports";
import { StateNotice } from "@/features/tickets/StateNotice";
import { LiveStep, Steps } from "@/features/tickets/Steps";
import { useShownToUser } from "@/features/tickets/shown";
import { TicketActions } from "@/features/tickets/TicketActions";
import { TicketHeading } from "@/features/tickets/TicketHeading";
import { Tracked } from "@/features/tickets/Tracked";
import { say } from "@/i18n/engine";
import { useCommands } from "@/ui/commands";
import { Loaded } from "@/ui/Loaded";
import { Notice } from "@/ui/Notice";
import { useProject } from "./ProjectRoutes";

export function TicketRoute() {
  const { ticketId = "" } = useParams();
  useReadOnOpen(ticketId);
  return (
    <Loaded query={useQuery(queries.ticket(ticketId))}>
      {/* A newly chosen attempt takes over the screen. */}
      {(ticket) => <TicketScreen key={ticket.chosen_attempt_id} ticket={ticket} />}
    </Loaded>
  );
}

const tab =
  "-mb-px h-8 border-transparent border-b-2 font-medium text-muted hover:text-ink aria-selected:border-ink aria-selected:text-ink";
const panel = "relative min-h-0 flex-1 overflow-y-auto contain-strict -outline-offset-2";

function TicketScreen({ ticket }: { ticket: TicketWithDiff }) {
  const { t } = useTranslation();
  const project = useProject();
  useShownToUser(ticket);
  const [attemptId, setAttemptId] = useState(ticket.chosen_attempt_id);
  const attempt = ticket.attempts.find(({ id }) => id === attemptId);
  const worktree = ticket.worktrees.find(({ id }) => id === attempt?.worktree_id);
  const fix = attempt && fixOf(ticket, attempt);
  const isChosen = attemptId === ticket.chosen_attempt_id;
  const reviewPanel = useRef<HTMLDivElement>(null);
  const working = isOpen(ticket);
  // When the user sends the ticket back to work, the news is at the top.
  useEffect(() => {
    if (working) reviewPanel.current?.scrollTo(0, 0);
  }, [working]);
  const [view, setView] = useState("review");
  useCommands(t("ticket.reviewTab"), [
    {
      label: t("keys.tab"),
      keys: "t",
      icon: ListChecks,
      run: () => setView(view === "review" ? "activity" : "review"),
    },
  ]);
  const baseNote = attempt?.progress.base_note;
  return (
    <Tabs.Root value={view} onValueChange={setView} className="flex h-full flex-col">
      <div className="border-b px-6 pt-4">
        <div className="flex items-start gap-2">
          <TicketHeading ticket={ticket} />
          {fix && <ReviewActions fix={fix} project={project} />}
          <NextFix ticket={ticket} />
          <TicketActions ticket={ticket} attempt={attempt} worktree={worktree} project={project} />
        </div>
        <div className="mt-1.5 flex items-center justify-between">
          <Tabs.List aria-label={t("ticket.views")} className="flex gap-5">
            <Tabs.Trigger value="review" className={tab}>
              {t("ticket.reviewTab")}
            </Tabs.Trigger>
            <Tabs.Trigger value="activity" className={tab}>
              {t("ticket.activityTab")}
            </Tabs.Trigger>
          </Tabs.List>
          <AttemptSelect ticket={ticket} value={attemptId} onChange={setAttemptId} />
        </div>
      </div>
      <Tabs.Content ref={reviewPanel} value="review" className={panel}>
        <div className="flex flex-col gap-3 px-6 py-4">
          {isChosen ? <StateNotice ticket={ticket} /> : attempt && <OtherAttempt attempt={attempt} />}
          {isChosen && <RefusedHosts ticket={ticket} project={project} />}
          {isChosen && <Tracked ticket={ticket} />}
          {isChosen && <UnmetRequests ticket={ticket} />}
          <Applications ticket={ticket} worktree={worktree} />
          {isChosen && worktree && !working && <HandEdits ticket={ticket} worktree={worktree} />}
          {baseNote && <Notice tone="warn" title={say(baseNote, attempt?.progress.base_note_i18n)} />}
          {isChosen && <LiveStep ticket={ticket} />}
          {isChosen && !fix && <PlanPanel ticket={ticket} />}
          {isChosen && <Reports ticket={ticket} short={fix !== undefined} />}
          {!isChosen && attempt?.progress.reports && (
            <Reports ticket={{ ...ticket, ...attempt.progress.reports }} short={fix !== undefined} />
          )}
          {attempt && <LeftOut attempt={attempt} />}
          {fix && <EvidencePanel fix={fix} />}
          {isChosen && fix && <PlanPanel ticket={ticket} />}
          <Reviews reviews={ticket.reviews.filter((review) => review.attempt_id === attemptId)} />
          {fix && <Changes fix={fix} known={isChosen ? ticket.diff : null} />}
        </div>
      </Tabs.Content>
      <Tabs.Content value="activity" className={panel}>
        <Steps steps={ticket.steps.filter((step) => step.attempt_id === attemptId)} />
      </Tabs.Content>
    </Tabs.Root>
  );
}
