//! The engine's API as IPC commands, each under the name of the method that it calls.

use crate::{backend, preferences, quitting, system, window};
use orchai_core::Result;
use orchai_core::message::Language;
use orchai_core::model::*;
use serde::Serialize;
use specta::Type;
use tauri::ipc::Channel;
use tauri::{AppHandle, Wry};
use tauri_specta::{Commands, collect_commands};

/// A line is `name(parameters) -> result = blocking | awaited (the method's arguments);`.
macro_rules! commands {
    ($($name:ident($($parameter:ident: $type:ty),*) -> $result:ty = $mode:ident $arguments:tt;)*) => {
        $(
            #[tauri::command]
            #[specta::specta]
            pub(crate) async fn $name(app: AppHandle, $($parameter: $type),*) -> Result<$result> {
                call!($mode app $name $arguments).inspect_err(orchai_core::logging::command_failed)
            }
        )*

        pub fn all() -> Commands<Wry> {
            collect_commands![
                $($name,)*
                get_ticket_result,
                window::get_launch,
                system::pick_folder,
                system::pick_file,
                system::save_file,
                system::open_link,
                system::open_worktree_folder,
                preferences::update_preferences,
                preferences::get_start_at_login,
                preferences::set_start_at_login,
                window::close_window,
                quitting::quit,
            ]
        }
    };
}

macro_rules! call {
    (blocking $app:ident $name:ident $arguments:tt) => {
        backend::blocking(&$app, move |api| api.$name $arguments).await
    };
    (awaited $app:ident $name:ident $arguments:tt) => {
        backend::api(&$app).await?.$name $arguments.await
    };
}

commands! {
    // A progress report that nobody is left to receive doesn't fail the clone.
    create_project(project: NewProject, progress: Channel<CloneProgress>) -> Project
        = awaited(project, |report| drop(progress.send(report)));
    update_project(id: ProjectId, changes: ProjectChanges) -> Project = awaited(&id, changes);
    allow_hosts(id: ProjectId, hosts: Vec<String>) -> Project = blocking(&id, hosts);
    delete_project(id: ProjectId, force: bool) -> () = awaited(&id, force);
    list_projects() -> Vec<Project> = blocking();
    list_workers() -> Vec<WorkerStatus> = blocking();
    add_worker(worker: Worker, replace: bool) -> WorkerStatus = blocking(worker, replace);
    test_worker(name: String, project_id: Option<ProjectId>) -> WorkerTest = awaited(&name, project_id.as_ref());
    remove_worker(name: String, force: bool) -> Option<orchai_core::Error> = awaited(&name, force);
    get_project(id: ProjectId) -> Project = blocking(&id);
    suggest_project_commands(id: ProjectId) -> ProjectCommands = awaited(&id);
    try_project_commands(id: ProjectId, commands: ProjectCommands) -> Vec<CommandRun> = awaited(&id, commands);
    cancel_errand(errand: CancellableTask) -> () = blocking(&errand);
    list_local_branches(project_id: ProjectId) -> Vec<Branch> = awaited(&project_id);

    list_services() -> Vec<ServiceInfo> = blocking();
    list_connections() -> Vec<Connection> = blocking();
    recognize_service(url: String) -> Option<ServiceId> = blocking(&url);
    log_in(login: ServiceLogin) -> Connected = awaited(login);
    test_connection(site: String, role: AccountRole) -> Connected = awaited(&site, role);
    remove_connection(site: String, role: AccountRole) -> () = awaited(&site, role);
    search_users(site: String, query: String) -> Vec<Choice> = awaited(&site, &query);
    find_forge(project_id: ProjectId) -> ForgeRef = awaited(&project_id);

    set_tuleap_credentials(login: TuleapLogin) -> Connected = awaited(login);
    test_tuleap_connection(login: Option<TuleapLogin>, site: Option<String>) -> Connected
        = awaited(login, site.as_deref());
    remove_tuleap_credentials(site: String) -> () = awaited(&site);
    list_tuleap_sites() -> Vec<TuleapSite> = blocking();
    list_tuleap_projects(site: String) -> Vec<TuleapItem> = awaited(&site);
    list_tuleap_trackers(site: String, project: u32) -> Vec<TuleapItem> = awaited(&site, project);
    search_tuleap_users(site: String, query: String) -> Vec<Choice> = awaited(&site, &query);

    set_github_credentials(login: GithubLogin) -> Connected = awaited(login);
    test_github_connection(site: String, role: AccountRole) -> Connected = awaited(&site, role);
    remove_github_credentials(site: String, role: AccountRole) -> () = awaited(&site, role);
    list_github_accounts() -> Vec<Connection> = blocking();
    set_telegram(login: TelegramLogin) -> TelegramChat = awaited(login);
    get_telegram() -> Option<TelegramChat> = blocking();
    test_telegram() -> TelegramChat = awaited();
    remove_telegram() -> () = awaited();
    find_telegram_chats(bot: TelegramBot) -> Vec<Choice> = awaited(bot);

    resolve_tracker_url(url: String) -> TrackerRef = awaited(&url);
    connect_tracker(login: TrackerLogin) -> TrackerRef = awaited(login);
    get_tracker_fields(tracker: TrackerRef) -> TrackerStructure = awaited(&tracker);
    preview_tracker(tracker: TrackerRef, filters: Vec<FilterGroup>) -> TrackerPreview = awaited(&tracker, &filters);
    add_tracker(project_id: ProjectId, tracker: TrackerRef, config: TrackerConfig, backlog: Backlog) -> WatchedTracker
        = awaited(&project_id, &tracker, config, backlog);
    update_tracker(id: TrackerId, config: TrackerConfig, backlog: Backlog) -> WatchedTracker
        = awaited(&id, config, backlog);
    remove_tracker(id: TrackerId) -> () = blocking(&id);
    get_tracker(id: TrackerId) -> WatchedTracker = blocking(&id);
    list_trackers(project_id: ProjectId) -> Vec<WatchedTracker> = blocking(&project_id);
    manual_poll(tracker_id: TrackerId) -> PollReport = awaited(&tracker_id);

    create_ticket(project_id: ProjectId, title: String, body: String) -> Ticket = blocking(&project_id, &title, &body);
    queue_ticket(project_id: ProjectId, request: TicketRequest, handling: Handling) -> Ticket
        = awaited(&project_id, request, handling);
    list_processed_tickets(project_id: Option<ProjectId>, filters: TicketFilter) -> Vec<Ticket>
        = blocking(project_id.as_ref(), &filters);
    count_unsettled_tickets() -> Vec<StatusCount> = blocking();
    count_tickets(project_id: Option<ProjectId>, filters: TicketFilter) -> u32
        = blocking(project_id.as_ref(), &filters);
    get_attachment_image(ticket_id: TicketId, attachment_id: String) -> Option<String>
        = blocking(&ticket_id, &attachment_id);
    get_step_log(step_id: StepId) -> Vec<LogBatch> = blocking(&step_id);
    get_step_prompt(step_id: StepId) -> Option<String> = blocking(&step_id);
    retry_ticket(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    cancel_ticket(ticket_id: TicketId) -> Ticket = awaited(&ticket_id);
    start_ticket(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    move_ticket_to_front(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    restart_ticket(ticket_id: TicketId, agent: Option<AgentSpec>) -> Ticket = blocking(&ticket_id, agent);
    add_attempt(ticket_id: TicketId, agent: Option<AgentSpec>) -> Ticket = blocking(&ticket_id, agent);
    choose_attempt(attempt_id: AttemptId) -> Ticket = blocking(&attempt_id);
    list_ticket_actions(ticket_ids: Vec<TicketId>) -> Vec<Actions> = blocking(&ticket_ids);
    show_to_user(ticket_id: TicketId) -> () = awaited(&ticket_id);
    overrule_verdict(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    recheck_ticket(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    discard_ticket(ticket_id: TicketId) -> Ticket = awaited(&ticket_id);
    send_feedback(ticket_id: TicketId, body: String, comments: Vec<LineComment>) -> Ticket
        = awaited(&ticket_id, &body, comments);
    include_worktree_edits(ticket_id: TicketId) -> Ticket = awaited(&ticket_id);
    take_over_ticket(ticket_id: TicketId) -> Ticket = awaited(&ticket_id);
    refresh_ticket(ticket_id: TicketId) -> Ticket = awaited(&ticket_id);
    accept_ticket_changes(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);

    handle_ticket(ticket_id: TicketId, handling: Handling) -> Ticket = awaited(&ticket_id, handling);
    approve_plan(ticket_id: TicketId, subtasks: Vec<PlannedSubtask>) -> Ticket = blocking(&ticket_id, subtasks);
    plan_again(ticket_id: TicketId, advice: String) -> Ticket = blocking(&ticket_id, &advice);
    approve_subtask(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    skip_subtask(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    get_ticket_tree(ticket_id: TicketId) -> TicketTree = blocking(&ticket_id);

    create_worktree(ticket_id: TicketId) -> Worktree = awaited(&ticket_id);
    list_worktrees(project_id: ProjectId) -> Vec<Worktree> = blocking(&project_id);
    list_kept_worktrees(project_id: ProjectId) -> Vec<KeptWorktree> = blocking(&project_id);
    measure_worktree(worktree_id: WorktreeId) -> Option<f64> = blocking(&worktree_id);
    measure_kept_setups(project_id: ProjectId) -> f64 = blocking(&project_id);
    delete_worktree(worktree_id: WorktreeId) -> Worktree = awaited(&worktree_id);
    open_worktree_in(worktree_id: WorktreeId, tool: Tool) -> () = blocking(&worktree_id, tool);
    get_worktree_state(worktree_id: WorktreeId) -> WorktreeState = awaited(&worktree_id);
    get_worktree_diff(worktree_id: WorktreeId, since: Option<String>) -> Diff = awaited(&worktree_id, since);
    get_worktree_patch(worktree_id: WorktreeId, since: Option<String>) -> String = awaited(&worktree_id, since);
    get_worktree_file(worktree_id: WorktreeId, from: String, to: String, path: String, old_path: Option<String>)
        -> FileVersions = awaited(&worktree_id, &from, &to, &path, old_path.as_deref());
    get_commit_message(worktree_id: WorktreeId) -> String = blocking(&worktree_id);
    get_fix_for_branch(attempt_id: AttemptId, branch: String) -> Worktree = blocking(&attempt_id, &branch);
    preview_apply(worktree_id: WorktreeId, branch: String) -> ApplyPreview = awaited(&worktree_id, &branch);
    apply_fix_to_branch(worktree_id: WorktreeId, request: ApplyRequest) -> Application = awaited(&worktree_id, request);
    apply_fix_to_branches(worktree_id: WorktreeId, requests: Vec<ApplyRequest>, check_first: bool) -> Vec<BranchResult>
        = awaited(&worktree_id, requests, check_first);
    resolve_conflict(worktree_id: WorktreeId, branch: String, by_agent: bool) -> Ticket
        = awaited(&worktree_id, &branch, by_agent);
    list_applications(ticket_id: TicketId) -> Vec<Application> = blocking(&ticket_id);
    undo_application(id: ApplicationId) -> Application = awaited(&id);
    undo_batch(id: ApplicationId) -> Vec<Application> = awaited(&id);
    preview_undo(id: ApplicationId, whole_batch: bool) -> UndoMethod = awaited(&id, whole_batch);
    preview_batch(request: BatchRequest) -> Vec<ApplyPreview> = awaited(&request);
    apply_batch(request: BatchRequest, check_first: bool) -> BatchResult = awaited(&request, check_first);
    list_unpushed_fixes(project_id: ProjectId) -> Vec<UnpushedFix> = awaited(&project_id);
    get_resolution(attempt_id: AttemptId) -> Option<Resolution> = awaited(&attempt_id);
    get_worktree_files(worktree_id: WorktreeId, diff: Diff) -> Vec<FileVersions> = awaited(&worktree_id, &diff);
    preview_pull_request(ticket_id: TicketId) -> PullRequestPreview = awaited(&ticket_id);

    count_inbox() -> Vec<InboxCount> = blocking();
    list_ticket_ids(project_id: Option<ProjectId>, filters: TicketFilter) -> Vec<(TicketId, ProjectId)>
        = blocking(project_id.as_ref(), &filters);
    list_assignees(project_id: Option<ProjectId>) -> Vec<String> = blocking(project_id.as_ref());
    mark_ticket_read(ticket_id: TicketId, read: bool) -> () = blocking(&ticket_id, read);
    snooze_ticket(ticket_id: TicketId, until: Option<Timestamp>) -> Ticket = blocking(&ticket_id, until);
    dismiss_ticket(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    compare_fixes_with_base(project_id: Option<ProjectId>) -> () = awaited(project_id.as_ref());

    list_backlog(project_id: ProjectId, search: String) -> Vec<BacklogTicket> = blocking(&project_id, &search);
    get_backlog_ticket(tracker_id: TrackerId, artifact_id: String) -> TicketContent = blocking(&tracker_id, &artifact_id);
    queue_backlog(tickets: Vec<(TrackerId, String)>) -> Vec<Ticket> = awaited(tickets);

    get_digest(project_id: Option<ProjectId>, since: Option<String>) -> Digest = blocking(project_id.as_ref(), since);
    mark_digest_seen() -> () = blocking();
    set_webhook(login: WebhookLogin) -> Webhook = awaited(login);
    get_webhook() -> Option<Webhook> = blocking();
    test_webhook() -> Webhook = awaited();
    remove_webhook() -> () = awaited();

    forecast_cost(project_id: ProjectId, work: PlannedWork) -> Forecast = awaited(&project_id, work);
    sweep_tickets(project_id: ProjectId, request: SweepRequest) -> Vec<Ticket> = awaited(&project_id, request);
    get_kept_test(ticket_id: TicketId) -> Option<String> = awaited(&ticket_id);
    queue_fix(ticket_id: TicketId) -> Ticket = blocking(&ticket_id);
    find_culprit(ticket_id: TicketId, good: Option<String>) -> Ticket = awaited(&ticket_id, good.as_deref());
    list_release_branches(project_id: ProjectId) -> Vec<String> = awaited(&project_id);
    test_branches(ticket_id: TicketId, branches: Vec<String>) -> Ticket = awaited(&ticket_id, &branches);
    backport_fix(ticket_id: TicketId, branch: String) -> Ticket = awaited(&ticket_id, &branch);
    cancel_attempt(attempt_id: AttemptId) -> Ticket = blocking(&attempt_id);
    start_trial(project_id: ProjectId, request: TrialRequest) -> Trial = awaited(&project_id, request);
    list_trials(project_id: ProjectId) -> Vec<Trial> = blocking(&project_id);
    cancel_trial(id: SeriesId) -> Trial = blocking(&id);
    list_comments(attempt_id: AttemptId) -> Vec<CommentThread> = awaited(&attempt_id);
    resolve_comment(attempt_id: AttemptId, number: u32, resolved: bool) -> () = blocking(&attempt_id, number, resolved);
    ask_about_fix(ticket_id: TicketId, question: String) -> Explanation = awaited(&ticket_id, &question);
    draft_question_for_reporter(ticket_id: TicketId) -> String = awaited(&ticket_id);
    ask_reporter(ticket_id: TicketId, text: String) -> () = awaited(&ticket_id, &text);

    check_project_folder(id: ProjectId) -> () = awaited(&id);
    export_project(id: ProjectId) -> String = blocking(&id);
    preview_import(id: ProjectId, text: String) -> ImportPreview = awaited(&id, &text);
    import_project(id: ProjectId, text: String) -> Project = awaited(&id, &text);
    get_stats(project_id: ProjectId, period: Period) -> Stats = blocking(&project_id, &period);
    export_stats(project_id: ProjectId, period: Period) -> String = blocking(&project_id, &period);
    explain_discard(ticket_id: TicketId, reason: String) -> () = blocking(&ticket_id, &reason);
    export_patch(worktree_id: WorktreeId) -> String = awaited(&worktree_id);

    get_queue_status() -> QueueStatus = blocking();
    pause_queue() -> () = blocking();
    resume_queue() -> () = blocking();
    get_settings() -> Settings = blocking();
    get_preferences() -> Preferences = blocking();
    get_language() -> Language = blocking();
    update_settings(settings: Settings) -> Settings = blocking(settings);
    list_notifications(project_id: Option<ProjectId>, unread_only: bool) -> Vec<Notification>
        = blocking(project_id.as_ref(), unread_only);
    mark_notification_read(id: NotificationId) -> () = blocking(&id);
    mark_notification_unread(id: NotificationId) -> () = blocking(&id);
    mark_all_read(project_id: Option<ProjectId>) -> () = blocking(project_id.as_ref());
    doctor() -> Vec<Finding> = awaited();
    get_sandbox_status() -> SandboxStatus = awaited();
    list_agents() -> Vec<KnownAgent> = blocking();
}

#[derive(Serialize, Type)]
struct TicketWithDiff {
    #[serde(flatten)]
    result: TicketResult,
    /// The chosen attempt's fix. None if there is none, or it can't be read: `get_worktree_diff` then says why.
    diff: Option<Diff>,
}

#[tauri::command]
#[specta::specta]
async fn get_ticket_result(app: AppHandle, ticket_id: TicketId) -> Result<TicketWithDiff> {
    let result = backend::blocking(&app, move |api| api.get_ticket_result(&ticket_id)).await?;
    let chosen = result.worktrees.iter().find(|worktree| Some(&worktree.id) == result.ticket.worktree_id.as_ref());
    let diff = match chosen.filter(|worktree| worktree.fix_commit.is_some()) {
        Some(worktree) => get_worktree_diff(app, worktree.id.clone(), None).await.ok(),
        None => None,
    };
    Ok(TicketWithDiff { result, diff })
}
