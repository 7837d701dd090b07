import { useQuery } from "@tanstack/react-query";
import { Bot, Folder, GitBranch, LifeBuoy, Radar, Server, ShieldOff, ShieldQuestion } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { LinkButton } from "@/ui/Button";
import { Fact, Facts } from "@/ui/Facts";
import { MissingRepository } from "@/ui/MissingRepository";
import { Notice } from "@/ui/Notice";
import { paths } from "@/ui/paths";

export function ProjectSummary({ project }: { project: Project }) {
  const { t } = useTranslation();
  const trackers = useQuery(queries.trackers(project.id)).data;
  const { workers = [], fallback_agent } = project.settings;
  return (
    <Facts>
      <Fact icon={Folder} label={t("project.folder")} text={project.path} />
      <Fact icon={GitBranch} label={t("project.base")} text={project.base_branch} />
      <Fact icon={Bot} label={t("agent.title")} text={project.settings.agent.command} />
      {fallback_agent && <Fact icon={LifeBuoy} label={t("agent.fallback")} text={fallback_agent.command} />}
      {workers.length > 0 && <Fact icon={Server} label={t("worker.title")} text={workers.join(", ")} />}
      {trackers && (
        <Fact icon={Radar} label={t("tracker.title")} text={t("tracker.count", { count: trackers.length })} />
      )}
      {!project.settings.sandbox && <Fact icon={ShieldOff} label={t("sandbox.title")} text={t("sandbox.off")} />}
    </Facts>
  );
}

/** Lists the problems that would stop this project from getting a proven fix. */
export function ProjectProblems({ project }: { project: Project }) {
  const { t } = useTranslation();
  const folder = useQuery(queries.projectFolder(project.id));
  const settings = paths.projectSettings(project.id);
  if (folder.error) return <MissingRepository project={project} />;
  if (project.settings.commands.check) return null;
  return (
    <Notice
      tone="neutral"
      icon={ShieldQuestion}
      title={t("commands.missing")}
      actions={<LinkButton to={settings}>{t("commands.set")}</LinkButton>}
    >
      {t("commands.missingHint")}
    </Notice>
  );
}
