import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { commands, type Settings } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useEdits } from "@/ui/edits";
import { Loaded } from "@/ui/Loaded";
import { Fields, Section } from "@/ui/Page";
import { PageForm } from "@/ui/PageForm";
import { NumberField, OptionalNumberField } from "@/ui/ParsedField";

export function Limits() {
  return <Loaded query={useQuery(queries.settings())}>{(settings) => <LimitsForm settings={settings} />}</Loaded>;
}

function LimitsForm({ settings }: { settings: Settings }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const { field, form } = useEdits(settings, async (edited) => {
    await commands.updateSettings(edited);
    await client.invalidateQueries(queries.settings());
  });
  const cap = { placeholder: t("limits.none"), min: 0.01, decimals: true };
  return (
    <PageForm submit={t("limits.save")} {...form}>
      <Section title={t("limits.title")} description={t("limits.description")}>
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
          <NumberField label={t("limits.tickets")} min={1} {...field("max_tickets")} />
          <NumberField label={t("limits.agents")} min={1} {...field("max_agents")} />
          <NumberField
            label={t("limits.keepWorktrees")}
            hint={t("limits.keepWorktreesHint")}
            min={1}
            {...field("keep_worktrees_days")}
          />
          <NumberField label={t("limits.keepLogs")} min={1} {...field("keep_logs_days")} />
          <OptionalNumberField
            label={t("limits.awaiting")}
            hint={t("limits.awaitingHint")}
            placeholder={t("limits.none")}
            min={1}
            {...field("max_awaiting_review")}
          />
          <OptionalNumberField
            label={t("limits.quota")}
            hint={t("limits.quotaHint")}
            placeholder={t("limits.none")}
            min={1}
            {...field("worktree_quota_mb")}
            value={field("worktree_quota_mb").value ?? null}
          />
        </Fields>
      </Section>
    </PageForm>
  );
}
