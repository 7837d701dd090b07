import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Project, type TrackerRef } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { Empty, Loaded } from "@/ui/Loaded";
import { ExternalLink } from "@/ui/Markdown";
import { Card, Page } from "@/ui/Page";
import { TrackerChooser } from "./TrackerChooser";
import { TrackerForm } from "./TrackerForm";

/** `login` is the button that stores a site's credential. */
export function NewTrackerPage({ project, login }: { project: Project; login: ReactNode }) {
  const { t } = useTranslation();
  const sites = useQuery(queries.sites());
  const [tracker, setTracker] = useState<TrackerRef>();
  if (tracker) {
    return (
      <Configuration
        project={project}
        tracker={tracker}
        actions={<Button onClick={() => setTracker(undefined)}>{t("tracker.chooseAnother")}</Button>}
        save={(config, backlog) => commands.addTracker(project.id, tracker, config, backlog)}
      />
    );
  }
  return (
    <Page narrow title={t("tracker.add")} description={t("tracker.addHint")}>
      <Loaded query={sites}>
        {([first, ...others]) =>
          first ? (
            <TrackerChooser sites={[first, ...others]} onChoose={setTracker} />
          ) : (
            <Card>
              <Empty icon={KeyRound} title={t("tuleap.empty")} text={t("tuleap.emptyHint")}>
                {login}
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}

export function EditTrackerPage({ project, trackerId }: { project: Project; trackerId: string }) {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(queries.tracker(trackerId))}>
      {({ site_url, tracker_id, url, polling_interval, filters, agent_config, options }) => (
        <Configuration
          project={project}
          tracker={{ site_url, tracker_id }}
          stored={{ polling_interval, filters, agent_config, options }}
          actions={
            <ExternalLink href={url} className="pt-1 text-accent-ink hover:underline">
              {t("ticket.openInTracker")}
            </ExternalLink>
          }
          save={(config, backlog) => commands.updateTracker(trackerId, config, backlog)}
        />
      )}
    </Loaded>
  );
}

function Configuration({
  actions,
  ...form
}: Omit<ComponentProps<typeof TrackerForm>, "structure"> & { actions: ReactNode }) {
  const { t } = useTranslation();
  const structure = useQuery(queries.trackerFields(form.tracker));
  return (
    <Page
      narrow
      title={structure.data?.label ?? t("tracker.one")}
      description={[structure.data?.project_label, form.tracker.site_url].filter(Boolean).join(" · ")}
      actions={actions}
    >
      <Loaded query={structure} loading={t("tracker.readingFields")}>
        {(loaded) => <TrackerForm structure={loaded} {...form} />}
      </Loaded>
    </Page>
  );
}
