import { useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation, useNavigate } from "react-router";
import { toast } from "sonner";
import { commands, type Project, type TrackerRef } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { ExternalLink } from "@/ui/ExternalLink";
import { Loaded } from "@/ui/Loaded";
import { useOpenInLabel } from "@/ui/openIn";
import { Page } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { TrackerChooser } from "./TrackerChooser";
import { TrackerForm } from "./TrackerForm";

/** `login` is the button that stores a site's credential. */
export function NewTrackerPage({ project, login }: { project: Project; login: ReactNode }) {
  const { t } = useTranslation();
  const connections = useQuery(queries.connections());
  const watched = useQuery(queries.trackers(project.id)).data;
  const navigate = useNavigate();
  const [tracker, setTracker] = useState<TrackerRef | undefined>(useLocation().state?.tracker);
  const choose = (chosen: TrackerRef) => {
    const same = watched?.find(({ site_url, key }) => site_url === chosen.site_url && key === chosen.key);
    if (!same) return setTracker(chosen);
    toast(t("tracker.alreadyWatched", { name: same.tracker_label }));
    navigate(paths.tracker(project.id, same.id));
  };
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
      <Loaded query={connections}>{(list) => <TrackerChooser connections={list} onChoose={choose} />}</Loaded>
      <div className="-mt-2 flex flex-wrap items-center gap-2 text-faint text-xs">
        {t("tracker.otherLogin")}
        {login}
      </div>
    </Page>
  );
}

export function EditTrackerPage({ project, trackerId }: { project: Project; trackerId: string }) {
  const tracker = useQuery(queries.tracker(trackerId));
  const openIn = useOpenInLabel(tracker.data?.service);
  return (
    <Loaded query={tracker}>
      {({ service, site_url, key, tracker_id, repository, url, polling_interval, filters, agent_config, options }) => (
        <Configuration
          project={project}
          tracker={{ service, site_url, key, tracker_id, repository }}
          stored={{ polling_interval, filters, agent_config, options }}
          actions={
            <ExternalLink href={url} className="pt-1 text-accent-ink hover:underline">
              {openIn}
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
