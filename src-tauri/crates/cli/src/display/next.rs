//! The commands that take a ticket further from where it stands.

use orchai_core::model::{Outcome, Question, TicketStatus, TicketTree};

/// `fix` is the commit that the user is shown.
pub fn commands(TicketTree { ticket, subtasks, .. }: &TicketTree, fix: Option<&str>) -> Vec<String> {
    let apply =
        format!("ticket apply {{}} --to BRANCH{}", fix.map(|fix| format!(" --commit {fix:.12}")).unwrap_or_default());
    let verbs: &[&str] = match (ticket.status, ticket.outcome, ticket.question) {
        (_, Some(Outcome::FixReady), _) => &["ticket diff {}", &apply, "ticket feedback {} TEXT"],
        (_, Some(Outcome::TakenElsewhere), _) => &["ticket take-over {}"],
        (_, _, Some(Question::Plan)) => &["ticket approve {}", "ticket replan {} ADVICE"],
        (_, _, Some(Question::Approval)) => &["ticket diff {}", "ticket approve {}", "ticket feedback {} TEXT"],
        (_, _, Some(Question::Subtasks)) => &["ticket replan {} ADVICE"],
        (_, _, Some(Question::TooBig)) => &["architect {} --orchestrate", "ticket overrule {}"],
        (_, _, Some(Question::Blocked)) => &["ticket logs {}", "ticket feedback {} TEXT"],
        (_, _, Some(Question::Held)) => &["ticket start {}", "ticket skip {}"],
        (_, Some(Outcome::NoChange), _) | (TicketStatus::Error | TicketStatus::Cancelled, ..)
            if ticket.parent_id.is_some() =>
        {
            &["ticket logs {}", "ticket retry {}", "ticket skip {}"]
        }
        (_, Some(Outcome::NoChange), _) if ticket.worktree_id.is_some() => {
            &["ticket logs {}", "ticket feedback {} TEXT"]
        }
        (_, Some(Outcome::NoChange), _) | (_, _, Some(Question::NeedInfo | Question::NoVerdict)) => {
            &["ticket feedback {} TEXT", "ticket overrule {}"]
        }
        (_, _, Some(Question::UntrustedReporter | Question::CostCap)) => &["ticket start {}", "ticket cancel {}"],
        (_, _, Some(Question::Conflict)) => {
            &["ticket include {}    once you have resolved the conflict in the worktree"]
        }
        (TicketStatus::Error | TicketStatus::Cancelled, ..) => &["ticket logs {}", "ticket retry {}"],
        _ => &[],
    };
    let stopped =
        subtasks.iter().filter(|_| ticket.question == Some(Question::Subtasks)).flat_map(|it| commands(it, None));
    stopped.chain(verbs.iter().map(|verb| format!("orchai {}", verb.replace("{}", &ticket.artifact_id)))).collect()
}
