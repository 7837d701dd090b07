// How far a search for the culprit, or a test of branches, has got.
import { useTranslation } from "react-i18next";
import { commands, type InvestigationProgress } from "@/api/bindings";
import { isOpen, isRunning } from "@/api/ticket";
import { ActionButton } from "@/ui/ActionButton";
import { Spinner } from "@/ui/Button";
import { ErrorNotice } from "@/ui/Notice";

/** `running` is the text for the time that it runs. */
export function Unfinished({ status, running }: InvestigationProgress & { running: string }) {
  const { t } = useTranslation();
  if (!isRunning({ status })) return t(`state.${status}`);
  return (
    <span className="flex items-center gap-1.5">
      <Spinner className="text-accent-ink" />
      {running}
    </span>
  );
}

export function StopButton({ status, attempt_id }: InvestigationProgress) {
  const { t } = useTranslation();
  if (!isOpen({ status })) return null;
  return <ActionButton run={() => commands.cancelAttempt(attempt_id)}>{t("ask.stop")}</ActionButton>;
}

export function Failure({ error }: InvestigationProgress) {
  return (
    error && (
      <div className="px-3 pb-3">
        <ErrorNotice error={error} />
      </div>
    )
  );
}
