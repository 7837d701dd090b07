import { useTranslation } from "react-i18next";
import { MOST_AT_ONCE } from "@/api/workers";
import { SelectField } from "@/ui/Field";
import { Fields, Section } from "@/ui/Page";
import { NumberField, OptionalNumberField } from "@/ui/ParsedField";
import type { SettingsField } from "./edits";

export function Limits({ field }: { field: SettingsField }) {
  const { t } = useTranslation();
  const placeholder = t("limits.none");
  const cap = { placeholder, min: 0.01, decimals: true };
  return (
    <>
      <Section title={t("limits.cost")} description={t("limits.description")}>
        <Fields className="grid-cols-2">
          <OptionalNumberField
            label={t("limits.ticketCap")}
            hint={t("limits.ticketCapHint")}
            {...cap}
            {...field("ticket_cap_usd")}
          />
          <OptionalNumberField
            label={t("limits.dailyCap")}
            hint={t("limits.dailyCapHint")}
            {...cap}
            {...field("daily_cap_usd")}
          />
        </Fields>
      </Section>
      <Section title={t("queue.title")}>
        <Fields className="grid-cols-2">
          <NumberField label={t("limits.tickets")} min={1} max={MOST_AT_ONCE} {...field("max_tickets")} />
          <NumberField label={t("limits.agents")} min={1} max={MOST_AT_ONCE} {...field("max_agents")} />
          <SelectField
            label={t("limits.order")}
            choices={(["arrival", "priority"] as const).map((value) => ({ value, label: t(`limits.orders.${value}`) }))}
            {...field("queue_order")}
          />
          <OptionalNumberField
            label={t("limits.awaiting")}
            hint={t("limits.awaitingHint")}
            placeholder={placeholder}
            min={1}
            {...field("max_awaiting_review")}
          />
        </Fields>
      </Section>
      <Section title={t("limits.storage")}>
        <Fields className="grid-cols-2">
          <NumberField
            label={t("limits.keepWorktrees")}
            hint={t("limits.keepWorktreesHint")}
            min={1}
            {...field("keep_worktrees_days")}
          />
          <NumberField label={t("limits.keepLogs")} min={1} {...field("keep_logs_days")} />
          <OptionalNumberField
            label={t("limits.quota")}
            hint={t("limits.quotaHint")}
            placeholder={placeholder}
            min={1}
            {...field("worktree_quota_mb")}
          />
        </Fields>
      </Section>
    </>
  );
}
