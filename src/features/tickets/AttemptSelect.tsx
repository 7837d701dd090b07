import { useTranslation } from "react-i18next";
import type { TicketWithDiff } from "@/api/bindings";
import { isInvestigation } from "@/api/ticket";
import { Select } from "@/ui/Field";

type Props = { ticket: TicketWithDiff; value?: string; onChange: (id: string) => void };

export function AttemptSelect({ ticket: { attempts, chosen_attempt_id }, value = "", onChange }: Props) {
  const { t } = useTranslation();
  const fixes = attempts.filter((attempt) => !isInvestigation(attempt));
  if (fixes.length < 2) return null;
  const choices = fixes.map(({ id, number, purpose, progress: { agents, resolution }, status, evidence }) => {
    const parts = [
      t("ticket.attemptNumber", { number }),
      purpose.kind === "port"
        ? t(resolution ? "ticket.resolutionFor" : "ticket.portTo", { branch: purpose.branch })
        : agents.developer?.command,
      status === "Done" ? evidence && t(`evidence.level.${evidence.level}`) : t(`state.${status}`),
      id === chosen_attempt_id && t("ticket.chosen"),
    ];
    return { value: id, label: parts.filter(Boolean).join(" · ") };
  });
  return (
    <Select
      aria-label={t("ticket.attempt")}
      className="-mt-2 max-w-80 text-xs"
      choices={choices}
      value={value}
      onChange={onChange}
    />
  );
}
