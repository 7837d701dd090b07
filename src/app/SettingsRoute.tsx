import { useTranslation } from "react-i18next";
import { ProjectList } from "@/features/projects/ProjectList";
import { Desktop } from "@/features/settings/Desktop";
import { GithubAccounts } from "@/features/settings/GithubAccounts";
import { Limits } from "@/features/settings/Limits";
import { Telegram } from "@/features/settings/Telegram";
import { TuleapSites } from "@/features/settings/TuleapSites";
import { Page } from "@/ui/Page";

export function SettingsRoute() {
  const { t } = useTranslation();
  return (
    <Page narrow title={t("nav.settings")} description={t("credential.description")}>
      <TuleapSites />
      <GithubAccounts />
      <Telegram />
      <Desktop />
      <ProjectList />
      <Limits />
    </Page>
  );
}
