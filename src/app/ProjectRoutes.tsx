import { useQuery } from "@tanstack/react-query";
import { Outlet, useOutletContext, useParams } from "react-router";
import type { Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ProjectSettingsPage } from "@/features/projects/ProjectSettingsPage";
import { ProjectProblems, ProjectSummary } from "@/features/projects/ProjectSummary";
import { WorktreeList } from "@/features/projects/WorktreeList";
import { GithubLoginButton } from "@/features/settings/GithubAccounts";
import { TuleapLoginButton } from "@/features/settings/TuleapSites";
import { StatsPage } from "@/features/stats/StatsPage";
import { NewTicketButton } from "@/features/tickets/NewTicket";
import { TicketListPage } from "@/features/tickets/TicketListPage";
import { Latest, Queued, Waiting } from "@/features/tickets/Waiting";
import { TrackerList } from "@/features/trackers/TrackerList";
import { EditTrackerPage, NewTrackerPage } from "@/features/trackers/TrackerPages";
import { Loaded } from "@/ui/Loaded";
import { Page } from "@/ui/Page";

export const useProject = () => useOutletContext<Project>();

export function ProjectRoute() {
  const { projectId = "" } = useParams();
  // The sidebar has read it, so the view's own reads need not wait.
  const listed = useQuery(queries.projects()).data?.find(({ id }) => id === projectId);
  const query = useQuery({ ...queries.project(projectId), placeholderData: listed });
  return <Loaded query={query}>{(project) => <Outlet context={project} />}</Loaded>;
}

export function DashboardRoute() {
  const project = useProject();
  return (
    <Page
      title={project.name}
      description={<ProjectSummary project={project} />}
      actions={<NewTicketButton projectId={project.id} />}
    >
      <ProjectProblems project={project} />
      <Waiting projectId={project.id} />
      <Queued projectId={project.id} />
      <TrackerList projectId={project.id} />
      <Latest projectId={project.id} />
      <WorktreeList projectId={project.id} />
    </Page>
  );
}

export function ProjectSettingsRoute() {
  return <ProjectSettingsPage project={useProject()} />;
}

export function StatsRoute() {
  return <StatsPage project={useProject()} />;
}

export function TicketListRoute() {
  return <TicketListPage projectId={useProject().id} />;
}

export function NewTrackerRoute() {
  return (
    <NewTrackerPage
      project={useProject()}
      login={
        <>
          <TuleapLoginButton />
          <GithubLoginButton />
        </>
      }
    />
  );
}

export function EditTrackerRoute() {
  const { trackerId = "" } = useParams();
  return <EditTrackerPage project={useProject()} trackerId={trackerId} />;
}
