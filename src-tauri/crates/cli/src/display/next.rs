//! The commands for the actions that the engine suggests.

use orchai_core::model::{Action, Question, TicketTree};

/// `fix` is the commit that the user is shown.
pub fn commands(TicketTree { ticket, subtasks, actions, .. }: &TicketTree, fix: Option<&str>) -> Vec<String> {
    let of_subtasks =
        subtasks.iter().filter(|_| ticket.question == Some(Question::Subtasks)).flat_map(|it| commands(it, None));
    of_subtasks
        .chain(actions.suggested.iter().filter_map(|action| command(*action, &ticket.artifact_id, fix)))
        .collect()
}

/// None for an action that only the window has.
fn command(action: Action, ticket: &str, fix: Option<&str>) -> Option<String> {
    let commit = fix.map(|fix| format!(" --commit {fix:.12}")).unwrap_or_default();
    let (verb, rest) = match action {
        Action::ReadDiff => ("ticket diff", ""),
        Action::ReadLogs => ("ticket logs", ""),
        Action::Apply => return Some(format!("orchai ticket apply {ticket} --to BRANCH{commit}")),
        Action::SendFeedback => ("ticket feedback", " TEXT"),
        Action::Overrule => ("ticket overrule", ""),
        Action::Retry => ("ticket retry", ""),
        Action::Start => ("ticket start", ""),
        Action::Restart => ("ticket restart", ""),
        Action::AddAttempt => ("ticket add-attempt", ""),
        Action::Choose => ("ticket choose", " ATTEMPT"),
        Action::Cancel => ("ticket cancel", ""),
        Action::Discard => ("ticket discard", ""),
        Action::HandToArchitect => ("architect", " --orchestrate"),
        Action::ApprovePlan | Action::ApproveSubtask => ("ticket approve", ""),
        Action::PlanAgain => ("ticket replan", " ADVICE"),
        Action::SkipSubtask => ("ticket skip", ""),
        Action::IncludeEdits => ("ticket include", "    once you have resolved the conflict in the worktree"),
        Action::Recheck => ("ticket recheck", ""),
        Action::TakeOver => ("ticket take-over", ""),
        Action::RemoveWorktree => ("worktree remove", ""),
        Action::AskAboutFix => ("ticket ask", " QUESTION"),
        Action::AskReporter => ("ticket ask-reporter", ""),
        Action::Snooze => ("ticket snooze", " --for DURATION"),
        Action::Dismiss => ("ticket dismiss", ""),
        Action::Sweep => ("sweep", ""),
        Action::QueueFix => ("ticket fix", ""),
        Action::FindCulprit => ("ticket bisect", ""),
        Action::TestBranches => ("ticket affected", ""),
        Action::MoveToFront | Action::OpenPullRequest | Action::RestoreWorktree => return None,
    };
    Some(format!("orchai {verb} {ticket}{rest}"))
}
