import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { TrialRun } from "@/api/bindings";
import { queries } from "@/api/queries";
import { chosenAttempt } from "@/api/ticket";
import { Reports } from "@/features/tickets/Reports";
import { Steps } from "@/features/tickets/Steps";
import { TrialPage } from "@/features/trial/TrialPage";
import { Dialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Chapter } from "@/ui/Page";
import { shownTitle } from "@/ui/visible";
import { useProject } from "./ProjectRoute";

export function TrialRoute() {
  const [run, setRun] = useState<TrialRun>();
  return (
    <>
      <TrialPage project={useProject()} onOpenRun={setRun} />
      {run && <RunDialog run={run} onClose={() => setRun(undefined)} />}
    </>
  );
}

/** A run's ticket belongs to a hidden project, so it has no page of its own. */
function RunDialog({ run, onClose }: { run: TrialRun; onClose: () => void }) {
  const { t } = useTranslation();
  const query = useQuery(queries.ticket(run.ticket_id));
  return (
    <Dialog wide title={shownTitle(run.title)} onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div tabIndex={0} className="mt-2 flex flex-col gap-3 overflow-y-auto px-5 pb-5 outline-none">
        <Loaded query={query}>
          {(ticket) => {
            const attempt = chosenAttempt(ticket);
            return (
              <>
                <ErrorNotice error={ticket.error} />
                {attempt && <Reports ticket={ticket} attempt={attempt} />}
                <Chapter title={t("step.list")}>
                  <Steps steps={ticket.steps} />
                </Chapter>
              </>
            );
          }}
        </Loaded>
      </div>
    </Dialog>
  );
}
