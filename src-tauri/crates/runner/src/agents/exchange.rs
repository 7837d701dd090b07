//! One start of an agent's program: the request, and the answer.

use super::AgentRequest;
use crate::error::Result;
use crate::message::Message;
use crate::model::{Conversation, Timestamp, Usage, Verdict};

pub struct Ask<'a> {
    pub request: &'a AgentRequest,
    pub prompt: &'a str,
    pub resume: Option<&'a Conversation>,
    pub budget_usd: Option<f64>,
}

pub struct Turn {
    pub reply: Result<Reply>,
    pub usage: Usage,
    pub resets_at: Option<Timestamp>,
    /// The model said something or called a tool.
    pub spoke: bool,
}

#[derive(Debug)]
pub struct Reply {
    pub report: String,
    /// The verdict. An error says what is wrong with it, and is shown to both the agent and the user.
    pub verdict: Result<Option<Verdict>, Message>,
    pub conversation: Option<Conversation>,
}
