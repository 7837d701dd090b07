//! What can be done to a ticket, and who does it.

use serde::Serialize;
use specta::Type;

/// Who makes a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Actor {
    Person,
    /// An AI agent, through MCP. It can't apply, push, approve, vouch for a held ticket, or change a setting.
    Agent,
}

/// Something that a ticket or one of its attempts offers to the user. Scripts rely on these names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    ReadDiff,
    ReadLogs,
    Apply,
    /// Ask the developer for changes, or answer the analyst.
    SendFeedback,
    /// Have the ticket fixed, whatever the analyst concluded.
    Overrule,
    /// Continue from the step that failed or was cancelled.
    Retry,
    /// Start a ticket that waits for the user's permission.
    Start,
    /// Replace the chosen attempt with a new one.
    Restart,
    /// Run one more attempt beside those that it has.
    AddAttempt,
    /// Make this attempt the one that the ticket shows and delivers.
    Choose,
    Cancel,
    MoveToFront,
    Discard,
    HandToArchitect,
    ApprovePlan,
    PlanAgain,
    ApproveSubtask,
    SkipSubtask,
    OpenPullRequest,
    /// Make the user's edits in the worktree part of the fix.
    IncludeEdits,
    Recheck,
    /// Take the ticket from the teammate who has claimed it.
    TakeOver,
    RestoreWorktree,
    RemoveWorktree,
    /// Ask an agent about the fix. Nothing is changed.
    AskAboutFix,
    /// Post the analyst's question on the ticket's tracker.
    AskReporter,
    /// Leave the ticket out of the inbox for a while.
    Snooze,
    /// Agree with a "no change" verdict, which takes the ticket out of the inbox.
    Dismiss,
    /// Have a failing test written for the ticket, and no fix.
    Sweep,
    /// Queue a swept ticket for a fix, which starts from its test.
    QueueFix,
    FindCulprit,
    /// Run the ticket's failing test on other branches.
    TestBranches,
}

/// The actions that a ticket offers now. Front ends show these, and work out none themselves.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct Actions {
    pub offered: Vec<Action>,
    /// Those of `offered` that take the ticket further, in the order in which to show them.
    pub suggested: Vec<Action>,
}
