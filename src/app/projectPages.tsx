import { useParams } from "react-router";
import { BacklogPage } from "@/features/backlog/BacklogPage";
import { AddConnectionButton } from "@/features/connections/AddConnection";
import { ProjectSettingsPage } from "@/features/projects/ProjectSettingsPage";
import { ProjectProblems, ProjectSummary } from "@/features/projects/ProjectSummary";
import { WorktreeList } from "@/features/projects/WorktreeList";
import { StatsPage } from "@/features/stats/StatsPage";
import { NewTicketButton } from "@/features/tickets/NewTicket";
import { Latest, OpenTickets } from "@/features/tickets/ShortLists";
import { TrackerList } from "@/features/trackers/TrackerList";
import { EditTrackerPage, NewTrackerPage } from "@/features/trackers/TrackerPages";
import { Page } from "@/ui/Page";
import { useProject } from "./ProjectRoute";

export function DashboardRoute() {
  const project = useProject();
  return (
    <Page
      title={project.name}
      description={<ProjectSummary project={project} />}
      actions={<NewTicketButton projectId={project.id} />}
    >
      <ProjectProblems project={project} />
      <OpenTickets projectId={project.id} />
      <TrackerList projectId={project.id} />
      <Latest projectId={project.id} />
      <WorktreeList projectId={project.id} />
    </Page>
  );
}

export function ProjectSettingsRoute() {
  return <ProjectSettingsPage project={useProject()} />;
}

export function BacklogRoute() {
  return <BacklogPage projectId={useProject().id} />;
}

export function StatsRoute() {
  return <StatsPage project={useProject()} />;
}

export function NewTrackerRoute() {
  return <NewTrackerPage project={useProject()} login={<AddConnectionButton trackersOnly />} />;
}

export function EditTrackerRoute() {
  const { trackerId = "" } = useParams();
  return <EditTrackerPage project={useProject()} trackerId={trackerId} />;
}
