//! One agent step: a turn, a fresh one if a conversation can't be resumed, and one more to ask for the verdict.

use super::closing::verdict_instructions;
use super::exchange::{Ask, Reply};
use super::turn;
use super::{AgentOutcome, AgentRequest};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::{Activity, Answer, Conversation, Role, Timestamp, Usage};
use crate::process::OnActivity;
use tokio_util::sync::CancellationToken;

pub async fn run(
    host: &Host,
    request: &AgentRequest,
    on_activity: OnActivity<'_>,
    cancel: &CancellationToken,
) -> AgentOutcome {
    let mut run = Run { host, request, on_activity, cancel, usage: Usage::default(), resets_at: None };
    let answer = run.answer().await;
    AgentOutcome { answer, usage: run.usage, resets_at: run.resets_at }
}

struct Run<'a> {
    host: &'a Host,
    request: &'a AgentRequest,
    on_activity: OnActivity<'a>,
    cancel: &'a CancellationToken,
    usage: Usage,
    resets_at: Option<Timestamp>,
}

impl Run<'_> {
    async fn answer(&mut self) -> Result<Answer> {
        let AgentRequest { spec, role, prompt, resume, .. } = self.request;
        let resume = resume.as_ref().filter(|conversation| conversation.command == spec.command);
        let Reply { report, verdict, conversation } = self.ask(resume, prompt, prompt).await?;
        let fault = match verdict {
            Ok(verdict) => return Ok(Answer { report, verdict, conversation }),
            Err(fault) => fault,
        };

        self.note(msg!("verdict-asking-again", fault));
        let reminder = format!(
            "Your verdict can't be used: {fault}. Give it now, and change no file.\n\n{}",
            verdict_instructions(spec, *role)
        );
        let full_prompt = format!("{prompt}\n\n# Your earlier answer\n\n{report}\n\n# What is missing\n\n{reminder}");
        let (report, fault, conversation) = match self.ask(conversation.as_ref(), &reminder, &full_prompt).await {
            Ok(second) => {
                // The second answer may be the verdict alone, or the whole report again.
                let report = if second.report.len() >= report.len() { second.report } else { report };
                match second.verdict {
                    Ok(verdict) => return Ok(Answer { report, verdict, conversation: second.conversation }),
                    Err(fault) => (report, fault, second.conversation),
                }
            }
            Err(error) if matches!(error.code, ErrorCode::AgentFailed | ErrorCode::Timeout | ErrorCode::Stalled) => {
                self.note(error.message);
                (report, fault, conversation)
            }
            Err(error) => return Err(error),
        };
        match role {
            Role::Analyst
            | Role::Developer
            | Role::Resolver
            | Role::Explainer
            | Role::Reproducer
            | Role::Challenger => Ok(Answer { report, verdict: None, conversation }),
            Role::Reviewer | Role::Planner | Role::Integrator => Err(Error::new(
                ErrorCode::InvalidVerdict,
                msg!("verdict-invalid", role = role.to_string(), fault),
                msg!("verdict-invalid-hint"),
            )),
        }
    }

    /// Sends the prompt `resumed` in `conversation`. If that can't be resumed, sends `full_prompt` in a new conversation.
    async fn ask(&mut self, conversation: Option<&Conversation>, resumed: &str, full_prompt: &str) -> Result<Reply> {
        if conversation.is_some() {
            match self.take_turn(conversation, resumed).await {
                (Err(error), false) if error.code == ErrorCode::AgentFailed => {
                    self.note(msg!("agent-cant-resume"));
                }
                (reply, _) => return reply,
            }
        }
        self.take_turn(None, full_prompt).await.0
    }

    /// Runs one turn. Also returns whether the model answered at all.
    async fn take_turn(&mut self, resume: Option<&Conversation>, prompt: &str) -> (Result<Reply>, bool) {
        let budget_usd = self.request.budget_usd.map(|budget| budget - self.usage.cost_usd.unwrap_or(0.0));
        let ask = Ask { request: self.request, prompt, resume, budget_usd };
        match turn::take(self.host, &ask, self.on_activity, self.cancel).await {
            Ok(turn) => {
                self.usage = self.usage + turn.usage;
                self.resets_at = turn.resets_at;
                (turn.reply, turn.spoke)
            }
            Err(error) => (Err(error), false),
        }
    }

    fn note(&self, text: Message) {
        (self.on_activity)(Activity::Note { text });
    }
}
