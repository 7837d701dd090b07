import { useTranslation } from "react-i18next";
import type { Value } from "./Field";
import { OptionalNumberField } from "./ParsedField";

/** The dollars that the runs of one sweep or one trial share. */
export function BudgetField(props: Value<number | null>) {
  const { t } = useTranslation();
  return (
    <OptionalNumberField
      decimals
      min={0.01}
      label={t("budget.label")}
      hint={t("budget.hint")}
      placeholder={t("budget.none")}
      {...props}
    />
  );
}
