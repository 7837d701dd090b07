import { useQuery } from "@tanstack/react-query";
import { FolderGit2, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button, IconButton, LinkButton } from "@/ui/Button";
import { Empty, Loaded } from "@/ui/Loaded";
import { Card, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { AddProjectDialog } from "./AddProjectDialog";
import { DeleteProjectDialog } from "./DeleteProjectDialog";

export function ProjectList() {
  const { t } = useTranslation();
  const [adding, setAdding] = useState(false);
  const [deleting, setDeleting] = useState<Project>();
  const closeDeletion = () => setDeleting(undefined);
  return (
    <Section
      title={t("nav.projects")}
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          {t("project.add")}
        </Button>
      }
    >
      <Card>
        <Loaded query={useQuery(queries.projects())}>
          {(projects) =>
            projects.length === 0 ? (
              <Empty icon={FolderGit2} title={t("project.empty")} text={t("welcome.repository.text")} />
            ) : (
              <ul className="divide-y">
                {projects.map((project) => (
                  <li key={project.id} className="flex items-center gap-2.5 px-3 py-2">
                    <FolderGit2 className="text-faint" />
                    <div className="min-w-0 flex-1">
                      <p className="truncate font-medium">{project.name}</p>
                      <p className="truncate text-faint text-xs">{project.path}</p>
                    </div>
                    <LinkButton
                      to={paths.projectSettings(project.id)}
                      aria-label={t("common.editNamed", { name: project.name })}
                    >
                      {t("common.edit")}
                    </LinkButton>
                    <IconButton
                      icon={Trash2}
                      label={t("project.deleteNamed", { name: project.name })}
                      onClick={() => setDeleting(project)}
                    />
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      {adding && <AddProjectDialog onClose={() => setAdding(false)} />}
      {deleting && <DeleteProjectDialog project={deleting} onClose={closeDeletion} onDeleted={closeDeletion} />}
    </Section>
  );
}
