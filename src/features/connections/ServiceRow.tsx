import { GitPullRequest, Radar } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type Connection, commands } from "@/api/bindings";
import { useService } from "@/api/services";
import { formatMoment } from "@/i18n/format";
import { Dialog } from "@/ui/Dialog";
import { Notice } from "@/ui/Notice";
import { Credential } from "./Credential";
import { ServiceForm } from "./ServiceForm";

export function ServiceRow({ connection }: { connection: Connection }) {
  const { t } = useTranslation();
  const { site_url, role, login, username, from_gh, rejected_at } = connection;
  const service = useService(connection.service);
  const name = service?.name ?? connection.service;
  const isReviewer = role === "reviewer";
  const test = async () => {
    const { display_name, key_expires_at } = await commands.testConnection(site_url, role);
    return (
      <Notice tone="good" title={t("credential.connected", { name: display_name })}>
        {key_expires_at && t("connection.expires", { at: formatMoment(key_expires_at) })}
      </Notice>
    );
  };
  return (
    <Credential
      icon={service?.forge ? GitPullRequest : Radar}
      service={name}
      name={site_url}
      detail={[login || username, isReviewer && t("connection.forReviews"), from_gh && t("connection.fromGh")]
        .filter(Boolean)
        .join(" · ")}
      problem={rejected_at ? t("credential.rejected") : undefined}
      test={test}
      changeLabel={t("connection.logInAgain")}
      remove={() => commands.removeConnection(site_url, role)}
      removeHint={t(isReviewer ? "connection.removeReviewerHint" : "credential.removeHint")}
      dialog={(onClose) => (
        <Dialog title={t("connection.logInTo", { service: name })} onClose={onClose}>
          <ServiceForm service={service} stored={connection} onClose={onClose} />
        </Dialog>
      )}
    />
  );
}
