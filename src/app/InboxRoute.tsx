import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Welcome } from "@/features/projects/Welcome";
import { Queued, Waiting } from "@/features/tickets/Waiting";
import { FailingTrackers } from "@/features/trackers/TrackerList";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

export function InboxRoute() {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(queries.projects())}>
      {(projects) =>
        projects.length === 0 ? (
          <Welcome />
        ) : (
          <Page title={t("nav.inbox")} description={t("inbox.description")}>
            {projects.map((project) => (
              <FailingTrackers key={project.id} project={project} />
            ))}
            <Waiting projectId={null} />
            <Queued projectId={null} />
          </Page>
        )
      }
    </Loaded>
  );
}
