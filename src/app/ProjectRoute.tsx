import { useQuery } from "@tanstack/react-query";
import { Outlet, useOutletContext, useParams } from "react-router";
import type { Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { TicketListPage } from "@/features/tickets/TicketListPage";
import { Loaded } from "@/ui/Loaded";

export const useProject = () => useOutletContext<Project>();

export function ProjectRoute() {
  const { projectId = "" } = useParams();
  // The sidebar has read it, so the view's own reads need not wait.
  const listed = useQuery(queries.projects()).data?.find(({ id }) => id === projectId);
  const query = useQuery({ ...queries.project(projectId), placeholderData: listed });
  // The user may have changed the remote in git, which sends no event.
  useQuery({ ...queries.forge(projectId), notifyOnChangeProps: [] });
  return <Loaded query={query}>{(project) => <Outlet context={project} />}</Loaded>;
}

export function TicketListRoute() {
  return <TicketListPage projectId={useProject().id} />;
}
