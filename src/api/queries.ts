// Everything the window reads. A key starts with the topic whose events make it stale (see events.ts).
import { keepPreviousData, type QueryClient, queryOptions } from "@tanstack/react-query";
import { setLanguage } from "@/i18n";
import {
  type AttemptView,
  type BacklogTicket,
  type BatchRequest,
  type ChangedFile,
  commands,
  type Diff,
  type FilterGroup,
  type Period,
  type PlannedWork,
  type Ticket,
  type TicketFilter,
  type TrackerRef,
  type Worktree,
} from "./bindings";

const read = <T>(queryKey: unknown[], queryFn: () => Promise<T>) => queryOptions({ queryKey, queryFn });

/** For what changes with no event: the user's repository, the machine, a remote site. */
const readAfresh = <T>(queryKey: unknown[], queryFn: () => Promise<T>) =>
  queryOptions({ queryKey, queryFn, staleTime: 0, gcTime: 0 });

const onFocus = { refetchOnWindowFocus: true };

/**
 * Drops a single last letter from the search. It is a word that is still being typed, and the engine would treat it as
 * a whole word and find nothing.
 */
const asked = ({ search = "", ...filter }: TicketFilter): TicketFilter => ({
  ...filter,
  search: search.replace(/(^|\s)\p{L}$/u, ""),
});

export const queries = {
  launch: () => read(["launch"], commands.getLaunch),
  settings: () => read(["settings"], commands.getSettings),
  preferences: () => read(["settings", "preferences"], commands.getPreferences),
  /** Resolves once the window has switched to that language. */
  language: () => read(["settings", "language"], () => commands.getLanguage().then(setLanguage)),
  startAtLogin: () => readAfresh(["machine", "login"], commands.getStartAtLogin),
  doctor: () => readAfresh(["machine", "doctor"], commands.doctor),
  sandbox: () => read(["machine", "sandbox"], commands.getSandboxStatus),
  agents: () => readAfresh(["machine", "agents"], commands.listAgents),

  projects: () => read(["projects"], commands.listProjects),
  project: (id: string) => read(["projects", id], () => commands.getProject(id)),
  projectFolder: (id: string) => ({
    ...readAfresh(["projects", id, "folder"], () => commands.checkProjectFolder(id)),
    ...onFocus,
  }),
  /** The engine looks at the remote again. If it has changed, events refresh the project and its tickets. */
  forge: (id: string) => ({ ...readAfresh(["projects", id, "forge"], () => commands.findForge(id)), ...onFocus }),
  /** It has no answer. The engine marks the fixes that conflict with their base, and its events refresh the lists. */
  conflicts: () => ({
    ...readAfresh(["branches", "conflicts"], () => commands.compareFixesWithBase(null)),
    ...onFocus,
  }),
  unpushed: (projectId: string) => ({
    ...readAfresh(["branches", projectId, "unpushed"], () => commands.listUnpushedFixes(projectId)),
    ...onFocus,
  }),
  /** The fix of each ticket as it is now, with the evidence that it has now. */
  batchFixes: (tickets: Ticket[]) =>
    readAfresh(["batch", tickets.map(({ id }) => id)], async () => {
      const results = await Promise.all(tickets.map(({ id }) => commands.getTicketResult(id)));
      return results.flatMap((ticket) =>
        ticket.worktrees
          .filter(({ id }) => id === ticket.worktree_id)
          .map(({ id, fix_commit }) => ({ ticket, worktree_id: id, commit: fix_commit })),
      );
    }),
  batchPreview: (request: BatchRequest) => ({
    ...readAfresh(["branches", "batch", request], () => commands.previewBatch(request)),
    ...onFocus,
  }),
  branches: (projectId: string) => ({
    ...readAfresh(["branches", projectId], () => commands.listLocalBranches(projectId)),
    ...onFocus,
  }),
  releaseBranches: (projectId: string) =>
    readAfresh(["branches", projectId, "releases"], () => commands.listReleaseBranches(projectId)),
  forecast: (projectId: string, work: PlannedWork) => ({
    ...readAfresh(["forecast", projectId, work], () => commands.forecastCost(projectId, work)),
    placeholderData: keepPreviousData,
  }),

  workers: () => read(["workers"], commands.listWorkers),

  services: () => read(["services"], commands.listServices),
  serviceAt: (url: string) => readAfresh(["credentials", "serviceAt", url], () => commands.recognizeService(url)),
  connections: () => read(["credentials"], commands.listConnections),
  telegram: () => readAfresh(["credentials", "telegram"], commands.getTelegram),
  webhook: () => readAfresh(["credentials", "webhook"], commands.getWebhook),
  tuleapProjects: (site: string) => readAfresh(["credentials", site], () => commands.listTuleapProjects(site)),
  tuleapTrackers: (site: string, project: number) =>
    readAfresh(["credentials", site, project], () => commands.listTuleapTrackers(site, project)),
  users: (site: string, text: string) =>
    readAfresh(["credentials", site, "users", text], () => commands.searchUsers(site, text)),
  trackerFields: (tracker: TrackerRef) =>
    readAfresh(["credentials", tracker], () => commands.getTrackerFields(tracker)),
  trackerPreview: (tracker: TrackerRef, filters: FilterGroup[]) => ({
    ...readAfresh(["credentials", tracker, filters], () => commands.previewTracker(tracker, filters)),
    placeholderData: keepPreviousData,
  }),
  trackers: (projectId: string) => read(["trackers", projectId], () => commands.listTrackers(projectId)),
  tracker: (id: string) => read(["trackers", "one", id], () => commands.getTracker(id)),

  backlog: (projectId: string, search: string) => ({
    ...read(["trackers", projectId, "backlog", search], () => commands.listBacklog(projectId, search)),
    placeholderData: keepPreviousData,
  }),
  backlogTicket: ({ tracker_id, artifact_id }: BacklogTicket) =>
    read(["trackers", "backlog", tracker_id, artifact_id], () => commands.getBacklogTicket(tracker_id, artifact_id)),

  // Nothing records that an engine took the lock, or that the day's spend began again.
  queue: () => ({ ...read(["queue"], commands.getQueueStatus), refetchInterval: 15_000 }),
  notifications: () => read(["notifications"], () => commands.listNotifications(null, false)),
  unread: () => read(["notifications", "unread"], () => commands.listNotifications(null, true)),

  tickets: (projectId: string | null, filter: TicketFilter) =>
    read(["tickets", projectId, asked(filter)], () => commands.listProcessedTickets(projectId, asked(filter))),
  ticketCount: (projectId: string | null, filter: TicketFilter) =>
    read(["tickets", projectId, asked(filter), "count"], () => commands.countTickets(projectId, asked(filter))),
  /** A part of a list, which says where it starts. */
  ticketRange: (projectId: string | null, filter: TicketFilter, offset: number, limit: number) =>
    read(["tickets", projectId, asked(filter), offset, limit], async () => {
      const tickets = await commands.listProcessedTickets(projectId, { ...asked(filter), offset, limit });
      return { tickets, offset, hasEnd: tickets.length < limit && (tickets.length > 0 || offset === 0) };
    }),
  ticketIds: (projectId: string | null, filter: TicketFilter) =>
    read(["tickets", projectId, asked(filter), "ids"], () => commands.listTicketIds(projectId, asked(filter))),
  inboxCounts: () => read(["tickets", "inbox"], commands.countInbox),
  assignees: (projectId: string | null) =>
    read(["tickets", projectId, "assignees"], () => commands.listAssignees(projectId)),
  digest: () => readAfresh(["tickets", "digest"], () => commands.getDigest(null, null)),
  stats: (projectId: string, period: Period) =>
    readAfresh(["tickets", projectId, "stats", period], () => commands.getStats(projectId, period)),
  trials: (projectId: string) => read(["tickets", projectId, "trials"], () => commands.listTrials(projectId)),
  tree: (id: string) => read(["tickets", "tree", id], () => commands.getTicketTree(id)),
  worktrees: (projectId: string) =>
    read(["tickets", projectId, "worktrees"], () => commands.listKeptWorktrees(projectId)),
  worktreeSize: (id: string) => readAfresh(["size", id], () => commands.measureWorktree(id)),
  keptSetupsSize: (projectId: string) =>
    readAfresh(["size", projectId, "setups"], () => commands.measureKeptSetups(projectId)),

  ticket: (id: string) => read(["ticket", id], () => commands.getTicketResult(id)),
  ticketActions: (ids: string[]) => ({
    ...read(["tickets", "actions", ids], async () => {
      const actions = await commands.listTicketActions(ids);
      return new Map(ids.map((id, index) => [id, actions[index]?.offered ?? []]));
    }),
    placeholderData: keepPreviousData,
  }),
  attachment: (ticketId: string, id: string) =>
    read(["attachment", ticketId, id], () => commands.getAttachmentImage(ticketId, id)),
  keptTest: (ticketId: string) => read(["ticket", ticketId, "keptTest"], () => commands.getKeptTest(ticketId)),
  applications: (ticketId: string) =>
    read(["ticket", ticketId, "applications"], () => commands.listApplications(ticketId)),
  comments: ({ id, ticket_id }: AttemptView) =>
    read(["ticket", ticket_id, "comments", id], () => commands.listComments(id)),
  resolution: ({ id, ticket_id }: AttemptView) =>
    read(["ticket", ticket_id, "resolution", id], () => commands.getResolution(id)),
  pullRequestPreview: (ticketId: string) => readAfresh(["pull", ticketId], () => commands.previewPullRequest(ticketId)),
  questionForReporter: (ticketId: string) =>
    readAfresh(["question", ticketId], () => commands.draftQuestionForReporter(ticketId)),
  worktreeState: ({ id, ticket_id }: Worktree) => ({
    ...readAfresh(["ticket", ticket_id, "worktree", id], () => commands.getWorktreeState(id)),
    ...onFocus,
  }),
  /** Which fix goes to the branch when this attempt is applied there, and what applying it would do. */
  applyPreview: ({ id, ticket_id }: AttemptView, branch: string) => ({
    ...readAfresh(["ticket", ticket_id, "preview", id, branch], async () => {
      const worktree = await commands.getFixForBranch(id, branch);
      return { worktree, ...(await commands.previewApply(worktree.id, branch)) };
    }),
    ...onFocus,
  }),
  commitMessage: (worktreeId: string) =>
    readAfresh(["message", worktreeId], () => commands.getCommitMessage(worktreeId)),

  diff: ({ id, fix_commit }: Worktree, since: string | null) =>
    read(["diff", id, fix_commit, since], () => commands.getWorktreeDiff(id, since)),
  file: (worktreeId: string, { from, to }: Diff, { path, old_path }: ChangedFile) =>
    read(["file", from, to, path], () => commands.getWorktreeFile(worktreeId, from, to, path, old_path)),
  files: (worktreeId: string, diff: Diff) =>
    read(["files", diff.from, diff.to], () => commands.getWorktreeFiles(worktreeId, diff)),
  stepLog: (stepId: string) => readAfresh(["log", stepId], () => commands.getStepLog(stepId)),
  stepPrompt: (stepId: string) => readAfresh(["prompt", stepId], () => commands.getStepPrompt(stepId)),
};

/** Reads again what depends on the user's branches, once Orchai has moved one. */
export function refreshBranches(client: QueryClient) {
  const filter = { queryKey: ["branches"] };
  // A read that is in progress may predate the change.
  client
    .cancelQueries(filter)
    .then(() => Promise.all([client.invalidateQueries(filter), client.prefetchQuery(queries.conflicts())]));
}
