// A ticket's overview, which reads from top to bottom: its state, the evidence, what was asked and what was done.
import { useTranslation } from "react-i18next";
import type { AttemptView, ChangedFile, TicketWithDiff, Worktree } from "@/api/bindings";
import { isOpen } from "@/api/ticket";
import { PlanPanel } from "@/features/architect/PlanPanel";
import { UnmetRequests } from "@/features/architect/UnmetRequests";
import { Candidates } from "@/features/candidates/Candidates";
import { BranchesPanel } from "@/features/culprit/BranchesPanel";
import { CulpritPanel } from "@/features/culprit/CulpritPanel";
import { Applications } from "@/features/review/Applications";
import { ApplyDialog } from "@/features/review/ApplyDialog";
import { EvidencePanel } from "@/features/review/EvidencePanel";
import { type Fix, fixOf } from "@/features/review/fix";
import { HandEdits } from "@/features/review/HandEdits";
import { LeftOut } from "@/features/review/LeftOut";
import { PullRequestPanel } from "@/features/review/PullRequest";
import { Explanations } from "@/features/review/Questions";
import { Resolution } from "@/features/review/Resolution";
import { Reviews } from "@/features/review/Reviews";
import { SweepPanel } from "@/features/sweep/SweepPanel";
import { Answer } from "@/features/tickets/Answer";
import { OtherAttempt } from "@/features/tickets/OtherAttempt";
import { RefusedHosts } from "@/features/tickets/RefusedHosts";
import { Reports } from "@/features/tickets/Reports";
import { StateNotice } from "@/features/tickets/StateNotice";
import { LiveStep } from "@/features/tickets/Steps";
import { Tracked } from "@/features/tickets/Tracked";
import { say } from "@/i18n/engine";
import { FileList } from "@/ui/FileList";
import { Markdown } from "@/ui/Markdown";
import { MissingRepository } from "@/ui/MissingRepository";
import { Notice } from "@/ui/Notice";
import { useProject } from "./ProjectRoute";

type Props = {
  ticket: TicketWithDiff;
  attempt: AttemptView;
  worktree?: Worktree;
  fix?: Fix;
  files: ChangedFile[];
  /** Puts another attempt on the screen. */
  onShow: (attemptId: string) => void;
};

export function TicketOverview({ ticket, attempt, worktree, fix, files, onShow }: Props) {
  const { t } = useTranslation();
  const project = useProject();
  const isChosen = attempt.id === ticket.chosen_attempt_id;
  const { base_note, base_note_i18n } = attempt.progress;
  const applyDialog = (port: AttemptView, branch: string, onClose: () => void) => {
    const ported = fixOf(ticket, port);
    return ported && <ApplyDialog fix={ported} project={project} branch={branch} onClose={onClose} />;
  };
  return (
    <div className="@container">
      <div className="mx-auto flex max-w-280 items-start gap-8 px-6 pt-4 pb-10">
        <div className="flex min-w-0 flex-1 flex-col gap-3">
          <MissingRepository project={project} />
          {isChosen && (
            <>
              <StateNotice ticket={ticket} />
              <RefusedHosts ticket={ticket} project={project} />
              <Tracked ticket={ticket} />
              <UnmetRequests ticket={ticket} />
              {ticket.conflicts_with_base && (
                <Notice tone="warn" title={t("conflict.withBase")}>
                  {t("conflict.withBaseHint")}
                </Notice>
              )}
              {ticket.route.pull && <PullRequestPanel pull={ticket.route.pull} />}
              {worktree && !isOpen(ticket) && <HandEdits ticket={ticket} worktree={worktree} />}
            </>
          )}
          <Candidates ticket={ticket} shown={attempt.id} onShow={onShow} />
          {!isChosen && <OtherAttempt attempt={attempt} />}
          <Applications ticket={ticket} worktree={worktree} />
          {base_note && <Notice tone="warn" title={say(base_note, base_note_i18n)} />}
          <LiveStep attempt={attempt} steps={ticket.steps} />
          <LeftOut attempt={attempt} />
          {fix && <Resolution attempt={attempt} />}
          {fix &&
            attempt.summary &&
            attempt.status === "Done" &&
            attempt.outcome !== "no_change" &&
            !attempt.progress.resolution && <Markdown text={attempt.summary} />}
          {fix && <EvidencePanel fix={fix} />}
          {ticket.sweep && (
            <SweepPanel
              ticket={ticket}
              sweep={ticket.sweep}
              answer={<Answer withoutSummary ticket={ticket} hint={t("sweep.answerHint")} />}
            />
          )}
          {ticket.bisect && <CulpritPanel bisect={ticket.bisect} />}
          {ticket.branches && (
            <BranchesPanel ticket={ticket} branches={ticket.branches} onShow={onShow} applyDialog={applyDialog} />
          )}
          {isChosen && <PlanPanel ticket={ticket} />}
          <Reports ticket={ticket} attempt={attempt} />
          <Reviews attempt={attempt} reviews={ticket.reviews.filter(({ attempt_id }) => attempt_id === attempt.id)} />
          {isChosen && <Explanations explanations={ticket.explanations} />}
        </div>
        {files.length > 0 && (
          <aside aria-label={t("diff.tree")} className="sticky top-4 @4xl:block hidden w-1/4">
            <FileList files={files} />
          </aside>
        )}
      </div>
    </div>
  );
}
