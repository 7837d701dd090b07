import { useTranslation } from "react-i18next";
import type { TicketWithDiff } from "@/api/bindings";
import { chosenAttempt, isClosed } from "@/api/ticket";
import { Notice } from "@/ui/Notice";
import { shownTitle } from "@/ui/visible";

/** Warns that the integrator ran out of rounds before it was satisfied with the whole. */
export function UnmetRequests({ ticket }: { ticket: TicketWithDiff }) {
  const { t } = useTranslation();
  const unmet = chosenAttempt(ticket)?.progress.architecture?.unmet_requests ?? [];
  if (unmet.length === 0 || isClosed(ticket)) return null;
  return (
    <Notice tone="warn" title={t("architect.unsatisfied")}>
      <ul className="list-inside list-disc">
        {[...new Set(unmet)].map((title) => (
          <li key={title}>{shownTitle(title)}</li>
        ))}
      </ul>
    </Notice>
  );
}
