/** The address of every view. */
export const paths = {
  inbox: "/",
  doctor: "/doctor",
  settings: "/settings",
  connections: "/settings?section=connections",
  workers: "/settings?section=workers",
  backlog: (projectId: string) => `/projects/${projectId}/backlog`,
  project: (id: string) => `/projects/${id}`,
  projectSettings: (id: string) => `/projects/${id}/settings`,
  projectWorkers: (id: string) => `/projects/${id}/settings?section=workers`,
  start: (projectId: string) => `/projects/${projectId}/start`,
  stats: (projectId: string) => `/projects/${projectId}/stats`,
  trials: (projectId: string) => `/projects/${projectId}/trials`,
  newTracker: (projectId: string) => `/projects/${projectId}/trackers/new`,
  tracker: (projectId: string, id: string) => `/projects/${projectId}/trackers/${id}`,
  tickets: (projectId: string) => `/projects/${projectId}/tickets`,
  ticket: (projectId: string, id: string) => `/projects/${projectId}/tickets/${id}`,
  /** A file of the fix, on the ticket that is open. */
  file: (file: string, line?: number | string) =>
    `?${new URLSearchParams({ tab: "files", file, line: String(line ?? "") })}`,
  /** Where a notification leads: its ticket, or else its project. */
  subject: ({ project_id, ticket_id }: { project_id: string; ticket_id: string | null }): string =>
    ticket_id ? paths.ticket(project_id, ticket_id) : paths.project(project_id),
};
