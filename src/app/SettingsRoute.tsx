import { useTranslation } from "react-i18next";
import { ProjectList } from "@/features/projects/ProjectList";
import { Limits } from "@/features/settings/Limits";
import { TuleapSites } from "@/features/settings/TuleapSites";
import { Page } from "@/ui/Page";

export function SettingsRoute() {
  const { t } = useTranslation();
  return (
    <Page narrow title={t("nav.settings")}>
      <TuleapSites />
      <ProjectList />
      <Limits />
    </Page>
  );
}
