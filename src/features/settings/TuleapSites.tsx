import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useTranslation } from "react-i18next";
import { commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Section } from "@/ui/Page";
import { Credential, Credentials, LoginButton } from "./Credential";
import { Connected, TuleapDialog } from "./TuleapDialog";

export function TuleapLoginButton() {
  const { t } = useTranslation();
  return <LoginButton label={t("tuleap.logIn")} dialog={(onClose) => <TuleapDialog onClose={onClose} />} />;
}

export function TuleapSites() {
  const { t } = useTranslation();
  return (
    <Section title={t("tuleap.title")} actions={<TuleapLoginButton />}>
      <Credentials query={useQuery(queries.sites())} empty={t("tuleap.emptyHint")}>
        {(site) => (
          <Credential
            key={site.url}
            icon={Globe}
            name={site.url}
            detail={
              site.username === null ? t("tuleap.accessKey") : t("tuleap.passwordOf", { username: site.username })
            }
            problem={site.rejected_at ? t("credential.rejected") : undefined}
            test={async () => <Connected account={await commands.testTuleapConnection(null, site.url)} />}
            remove={() => commands.removeTuleapCredentials(site.url)}
            removeHint={t("credential.removeHint")}
            dialog={(onClose) => <TuleapDialog site={site} onClose={onClose} />}
          />
        )}
      </Credentials>
    </Section>
  );
}
