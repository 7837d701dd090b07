//! The list of tools. Each description is written for the model that chooses among them.

use super::Server;
use super::answer::Answer;
use super::arguments::*;
use orchai_core::message::msg;
use orchai_core::{Error, Result};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

/// Each line is a method of [`Server`], with its arguments, whether it only reads, and its description.
macro_rules! tools {
    ($($name:ident($arguments:ty), read_only: $read_only:literal, $description:literal;)*) => {
        pub fn list() -> Vec<Tool> {
            vec![$(
                Tool::new(stringify!($name), $description, JsonObject::new())
                    .with_input_schema::<$arguments>()
                    .with_annotations(ToolAnnotations::new().read_only($read_only).destructive(false))
            ),*]
        }

        /// Returns None if there is no such tool.
        pub async fn call(
            server: &Server,
            name: &str,
            arguments: JsonObject,
            cancel: &CancellationToken,
        ) -> Option<Result<Answer>> {
            match name {
                $(stringify!($name) => Some(async { server.$name(parse::<$arguments>(arguments)?, cancel).await }.await),)*
                _ => None,
            }
        }
    };
}

tools! {
    list_projects(NoArguments), read_only: true,
        "Lists Orchai's projects, each with its folder, base branch and test command, and says how busy the queue is.";
    list_tickets(ListTickets), read_only: true,
        "Lists or searches tickets, with the status and evidence level of each. Returns one page.";
    get_ticket(OneTicket), read_only: true,
        "Reads one ticket: its status, description, comments, the agents' reports and the reviews.";
    get_diff(GetDiff), read_only: true,
        "Reads a ticket's fix as a unified diff, for review. A long one comes in pages.";
    get_evidence(OneTicket), read_only: true,
        "Reads what the tests showed about a ticket's fix: whether it is proven and why, which tests it fixes and \
         breaks, and warnings.";
    queue_ticket(QueueTicket), read_only: false,
        "Has Orchai's agents fix a ticket in a worktree of their own, which costs the user's tokens. Give `title` and \
         `body` for a new ticket, or `ticket` to run one that is pending, failed or cancelled. Returns at once: follow \
         with wait_for_ticket. The fix is never applied or pushed.";
    send_feedback(SendFeedback), read_only: false,
        "Asks Orchai's agent to change a ticket's fix, or answers the analyst's question. The work starts again and \
         costs the user's tokens. Returns at once: follow with wait_for_ticket.";
    wait_for_ticket(WaitForTicket), read_only: false,
        "Waits until a ticket has a result or needs someone, and runs it if no other Orchai does. While `waiting` is \
         true in the result, call it again.";
    prove_change(ProveChange), read_only: false,
        "Proves your own change: runs the project's tests with and without it, in a separate checkout. It is proven \
         if a test that the change adds fails without it and passes with it, and nothing else breaks. By default the \
         change is all that differs from the base branch, uncommitted and untracked files included. No file is \
         changed, and no agent runs. If `running` is true in the result, call wait_for_proof.";
    wait_for_proof(WaitForProof), read_only: true,
        "Waits for a proof that prove_change has started. While `running` is true in the result, call it again.";
}

fn parse<T: DeserializeOwned>(mut arguments: JsonObject) -> Result<T> {
    // Models often fill an option that they don't need with null or with an empty text.
    arguments.retain(|_, value| !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty()));
    serde_json::from_value(Value::Object(arguments)).map_err(|cause| {
        Error::invalid(msg!("mcp-bad-arguments", reason = cause.to_string()), msg!("mcp-bad-arguments-hint"))
    })
}
