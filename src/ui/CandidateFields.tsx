import { useTranslation } from "react-i18next";
import type { CandidateSettings } from "@/api/bindings";
import { CostForecast } from "./CostForecast";
import { Checkbox, type Value } from "./Field";
import { NumberField } from "./ParsedField";

export const oneCandidate: CandidateSettings = { count: 1, thrifty: false, agents: [] };

const MOST_CANDIDATES = 8;

/** How many candidates a ticket gets, and what that is likely to cost. */
export function CandidateFields({ projectId, value, onChange }: Value<CandidateSettings> & { projectId: string }) {
  const { t } = useTranslation();
  return (
    <div className="flex flex-col gap-3">
      <div className="grid grid-cols-[9rem_1fr] items-start gap-4">
        <NumberField
          min={1}
          max={MOST_CANDIDATES}
          label={t("candidates.count")}
          value={value.count}
          onChange={(count) => onChange({ ...value, count })}
        />
        {value.count > 1 ? (
          <Checkbox
            className="mt-4.5"
            label={t("candidates.thrifty")}
            hint={t("candidates.thriftyHint")}
            value={value.thrifty}
            onChange={(thrifty) => onChange({ ...value, thrifty })}
          />
        ) : (
          <p className="mt-5 text-faint text-xs">{t("candidates.countHint")}</p>
        )}
      </div>
      {value.count > 1 && <CostForecast projectId={projectId} work={{ kind: "fix", candidates: value }} />}
    </div>
  );
}
