import { Check } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type AttemptView, commands } from "@/api/bindings";
import { ActionButton } from "@/ui/ActionButton";
import { ErrorNotice, Notice } from "@/ui/Notice";

/** Says that the attempt on the screen is not the chosen one, and offers to choose it. */
export function OtherAttempt({ attempt }: { attempt: AttemptView }) {
  const { t } = useTranslation();
  const choose = attempt.actions.includes("choose") && (
    <ActionButton icon={Check} run={() => commands.chooseAttempt(attempt.id)}>
      {t("ticket.chooseAttempt")}
    </ActionButton>
  );
  return (
    <>
      <Notice tone="neutral" title={t("ticket.otherAttempt")} actions={choose} />
      <ErrorNotice error={attempt.error} />
    </>
  );
}
