import { useQuery } from "@tanstack/react-query";
import { GitPullRequest } from "lucide-react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { useService, whyNoForge } from "@/api/services";
import { LinkButton } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { paths } from "@/ui/paths";
import { Sentence } from "@/ui/Sentence";

/** The forge that the project's saved remote leads to, or why there is none. */
export function Forge({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const { data: forge, error } = useQuery(queries.forge(projectId));
  const service = useService(forge?.service);
  if (error) {
    const { message, hint } = whyNoForge(error);
    const actions = <LinkButton to={paths.connections}>{t("connection.title")}</LinkButton>;
    return (
      <Notice tone="neutral" icon={GitPullRequest} title={message} actions={actions}>
        <p>
          <Sentence text={hint} />
        </p>
      </Notice>
    );
  }
  if (!forge) return null;
  const title = t("project.forge", { repository: forge.repository, service: service?.name ?? forge.service });
  return (
    <Notice tone="neutral" icon={GitPullRequest} title={title}>
      {forge.site_url}
    </Notice>
  );
}
