import { useTranslation } from "react-i18next";
import type { Attempt } from "@/api/bindings";
import { Select } from "@/ui/Field";

type Props = { attempts: Attempt[]; value?: string; onChange: (id: string) => void };

export function AttemptSelect({ attempts, value = "", onChange }: Props) {
  const { t } = useTranslation();
  if (attempts.length < 2) return null;
  const choices = attempts.map(({ id, number, progress: { resolution, agents }, evidence }) => {
    const parts = [
      t("ticket.attemptNumber", { number }),
      resolution ? t("ticket.resolutionFor", { branch: resolution.branch }) : agents.developer?.command,
      evidence && t(`evidence.level.${evidence.level}`),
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
