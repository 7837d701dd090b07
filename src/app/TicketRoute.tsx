// A ticket's page. The verdict and the main actions stay above its three tabs.

import { useQuery } from "@tanstack/react-query";
import { Tabs } from "radix-ui";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";
import type { TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isInvestigation, isOpen } from "@/api/ticket";
import { useCulpritActions } from "@/features/culprit/actions";
import { Files } from "@/features/review/diff/Files";
import { fixOf } from "@/features/review/fix";
import { addressOfMention } from "@/features/review/mentions";
import { ReviewActions } from "@/features/review/ReviewActions";
import { AttemptSelect } from "@/features/tickets/AttemptSelect";
import { Pager } from "@/features/tickets/Pager";
import { Steps } from "@/features/tickets/Steps";
import { useReadOnOpen, useShownToUser } from "@/features/tickets/shown";
import { TicketActions } from "@/features/tickets/TicketActions";
import { TicketHeading } from "@/features/tickets/TicketHeading";
import { Loaded } from "@/ui/Loaded";
import { FileAddress } from "@/ui/Markdown";
import { recall, remember } from "@/ui/remembered";
import { TabList } from "@/ui/Tabs";
import { useProject } from "./ProjectRoute";
import { TicketOverview } from "./TicketOverview";
import { type Tab, useTab } from "./ticketTab";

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

function TicketScreen({ ticket }: { ticket: TicketWithDiff }) {
  const { t } = useTranslation();
  const project = useProject();
  const [attemptId, setAttemptId] = useState(ticket.chosen_attempt_id);
  const attempt = ticket.attempts.find(({ id }) => id === attemptId);
  const worktree = ticket.worktrees.find(({ id }) => id === attempt?.worktree_id);
  const fix = attempt && fixOf(ticket, attempt);
  const files = (fix && ticket.diff?.to === fix.commit && ticket.diff.files) || [];

  const { tab, tabs, setTab } = useTab(ticket, fix);
  useShownToUser(ticket, tab === "overview");

  const culprit = useCulpritActions(ticket, () => setTab("overview"));
  // An attempt that makes no fix can't be selected, so its steps are listed with those of any other.
  const listed = [attemptId, ...ticket.attempts.filter(isInvestigation).map(({ id }) => id)];

  const actions = (
    <>
      {fix && <ReviewActions fix={fix} project={project} />}
      {culprit.controls}
      <TicketActions ticket={ticket} attempt={attempt} worktree={worktree} project={project} more={culprit.items} />
    </>
  );
  const labelled = tabs.map((value) => ({
    value,
    label: t(`ticket.tab.${value}`),
    count: value === "files" ? files.length : 0,
  }));
  return (
    <FileAddress value={(name) => addressOfMention(files, name)}>
      <Tabs.Root value={tab} onValueChange={setTab} className="flex h-full flex-col">
        <div className="border-b px-6 pt-3">
          <TicketHeading ticket={ticket} evidence={fix?.evidence?.level} actions={actions} />
          <div className="mt-1 flex items-center gap-3">
            <TabList label={t("ticket.views")} tabs={labelled} className="mr-auto shrink-0" />
            <AttemptSelect ticket={ticket} value={attemptId} onChange={setAttemptId} />
            <Pager ticket={ticket} />
          </div>
        </div>
        <div className="relative min-h-0 flex-1">
          {/* It is always mounted, because its keys work on every tab. */}
          <Panel name="overview" current={tab} place={`${attemptId}:${isOpen(ticket)}`} isAlwaysMounted>
            {attempt && (
              <TicketOverview
                ticket={ticket}
                attempt={attempt}
                worktree={worktree}
                fix={fix}
                files={files}
                onShow={setAttemptId}
              />
            )}
          </Panel>
          <Panel name="files" current={tab} place={attemptId}>
            {fix && <Files fix={fix} isActive={tab === "files"} />}
          </Panel>
          <Panel name="activity" current={tab} place={attemptId}>
            <div className="px-6 py-4">
              <Steps steps={ticket.steps.filter((step) => listed.includes(step.attempt_id))} />
            </div>
          </Panel>
        </div>
      </Tabs.Root>
    </FileAddress>
  );
}

/** Each `place` has its own scroll position. */
type PanelProps = { name: Tab; current: Tab; place: string; isAlwaysMounted?: boolean; children: ReactNode };

/** Once it has been shown, a tab stays laid out behind the others. So it keeps the user's place. */
function Panel({ name, current, place, isAlwaysMounted = false, children }: PanelProps) {
  const isActive = name === current;
  const [isMounted, setMounted] = useState(isAlwaysMounted);
  if (isActive && !isMounted) setMounted(true);
  const panel = useRef<HTMLDivElement>(null);
  const memory = `scroll:${name}:${place}`;
  useLayoutEffect(() => {
    if (isMounted) panel.current?.scrollTo({ top: recall<number>(memory) ?? 0 });
  }, [memory, isMounted]);
  if (!isMounted) return null;
  return (
    <Tabs.Content
      ref={panel}
      forceMount
      value={name}
      inert={!isActive}
      className="absolute inset-0 overflow-y-auto -outline-offset-2 contain-strict inert:invisible"
      onScroll={({ currentTarget }) => remember(memory, currentTarget.scrollTop)}
    >
      {children}
    </Tabs.Content>
  );
}
