import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Connections } from "@/features/connections/Connections";
import { ProjectList } from "@/features/projects/ProjectList";
import { Alerts } from "@/features/settings/Alerts";
import { Desktop } from "@/features/settings/Desktop";
import { type StoredSettings, useSettingsEdits } from "@/features/settings/edits";
import { Limits } from "@/features/settings/Limits";
import { Workers } from "@/features/workers/Workers";
import { useChoiceInAddress } from "@/ui/choice";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";
import { PageForm } from "@/ui/PageForm";
import { Tabs } from "@/ui/Tabs";

const sections = ["limits", "connections", "workers", "notifications", "desktop", "projects"] as const;

export function SettingsRoute() {
  const { t } = useTranslation();
  const settings = useQuery(queries.settings());
  const preferences = useQuery(queries.preferences());
  const startAtLogin = useQuery(queries.startAtLogin()).data ?? false;
  return (
    <Page narrow title={t("nav.settings")}>
      <Loaded query={settings}>
        {(settings) => (
          <Loaded query={preferences}>
            {(preferences) => <SettingsForm stored={{ settings, preferences, startAtLogin }} />}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

function SettingsForm({ stored }: { stored: StoredSettings }) {
  const { t } = useTranslation();
  const { field, form } = useSettingsEdits(stored);
  const section = useChoiceInAddress("section", sections);
  const content = {
    limits: <Limits field={field} />,
    connections: <Connections />,
    workers: <Workers />,
    notifications: <Alerts field={field} />,
    desktop: <Desktop field={field} />,
    projects: <ProjectList />,
  };
  return (
    <PageForm
      submit={t("common.save")}
      hasNoField={["connections", "workers", "projects"].includes(section.value)}
      {...form}
    >
      <Tabs
        label={t("nav.settings")}
        tabs={sections.map((value) => ({ value, label: t(`settingsSection.${value}`) }))}
        {...section}
      >
        {content[section.value]}
      </Tabs>
    </PageForm>
  );
}
