import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { FolderX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project } from "@/api/bindings";
import { toError } from "@/api/error";
import { queries } from "@/api/queries";
import { Button } from "./Button";
import { Form } from "./Form";
import { ErrorNotice, Notice } from "./Notice";
import { PathField } from "./PathField";

/** Says so when a project's repository is no longer in its folder, with the field that mends it. */
export function MissingRepository({ project }: { project: Project }) {
  const { t } = useTranslation();
  const client = useQueryClient();
  const { error } = useQuery(queries.projectFolder(project.id));
  const [path, setPath] = useState("");
  const move = useMutation({
    mutationFn: () => commands.updateProject(project.id, { name: null, path, base_branch: null, settings: null }),
    onSuccess: () => client.invalidateQueries(),
  });
  if (!error) return null;
  return (
    <Notice tone="bad" icon={FolderX} title={t("project.missing", { name: project.name })}>
      {toError(error).message}
      <Form className="flex max-w-180 items-end gap-2 text-ink" disabled={move.isPending} onSubmit={move.mutate}>
        <PathField required className="flex-1" label={t("project.newFolder")} value={path} onChange={setPath} />
        <Button type="submit" variant="primary" className="h-7.5" busy={move.isPending}>
          {t("common.save")}
        </Button>
      </Form>
      <ErrorNotice error={move.error} />
    </Notice>
  );
}
