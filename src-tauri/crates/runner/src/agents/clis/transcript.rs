//! What a known CLI or an ACP agent has reported so far. Each reader turns its events into calls on a `Transcript`, so
//! all of them give results in the same form.

use super::Identity;
use super::cause::{self, Cause};
use crate::agents::exchange::{Ask, Reply, Turn};
use crate::agents::{failure, verdict};
use crate::message::{Message, msg};
use crate::model::{Activity, Conversation, Timestamp, Usage};
use crate::process::{Ending, Excerpt, Lines, OnActivity};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use tokio_util::sync::CancellationToken;

/// The most text in one activity, in bytes.
const ACTIVITY_SIZE: usize = 4096;
const MOST_OPEN_CALLS: usize = 100;

pub struct Transcript<'a> {
    agent: Identity,
    pub ask: &'a Ask<'a>,
    on_activity: OnActivity<'a>,
    stop: CancellationToken,
    /// The end of the output that was not an event.
    noise: Excerpt,
    pub session: Option<String>,
    /// The usage of this turn only.
    pub usage: Usage,
    pub resets_at: Option<Timestamp>,
    pub structured: Option<Value>,
    /// A message that is still arriving.
    draft: String,
    /// The message that best serves as the report.
    message: String,
    /// A tool has run since `message`.
    message_is_stale: bool,
    spoke: bool,
    /// Tool calls with no result yet, by id.
    open_calls: BTreeMap<String, Call>,
    /// Whether the CLI is in a step whose tool calls are reported only when they have ended.
    working: bool,
    /// Why the model's API turned the latest request down, while the CLI waits to send it again.
    refusal: Option<(Cause, String)>,
    finished: bool,
    failure: Option<(Cause, String)>,
}

struct Call {
    tool: String,
    edits: Option<String>,
}

impl<'a> Transcript<'a> {
    /// Creates an empty transcript. Cancelling `stop` ends the run.
    pub fn new(agent: Identity, ask: &'a Ask<'a>, on_activity: OnActivity<'a>, stop: CancellationToken) -> Self {
        Self {
            agent,
            ask,
            on_activity,
            stop,
            noise: Excerpt::new(0, failure::QUOTED_BYTES),
            session: None,
            usage: Usage::default(),
            resets_at: None,
            structured: None,
            draft: String::new(),
            message: String::new(),
            message_is_stale: false,
            spoke: false,
            open_calls: BTreeMap::new(),
            working: false,
            refusal: None,
            finished: false,
            failure: None,
        }
    }

    pub fn name(&self) -> Message {
        self.agent.name.clone()
    }

    pub fn said(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        self.spoke = true;
        self.open_calls.clear();
        (self.on_activity)(Activity::Text { text: shorten(text) });
        // Prefer a report to the few words that a model adds when its CLI prompts it again.
        let rank = |text: &str| (verdict::has_block(text), text.len());
        if self.message_is_stale || verdict::has_block(text) || rank(text) >= rank(&self.message) {
            self.message = text.to_owned();
            self.message_is_stale = false;
        }
    }

    /// Adds part of a message. The message ends at the next event of another kind.
    pub fn saying(&mut self, text: &str) {
        self.draft.push_str(text);
        if self.draft.len() > Lines::LIMIT {
            self.draft.drain(..self.draft.ceil_char_boundary(Lines::LIMIT / 2));
        }
    }

    pub fn end_message(&mut self) {
        let draft = std::mem::take(&mut self.draft);
        self.said(&draft);
    }

    /// Records a tool call. `edits` is the file that the call changes if it succeeds.
    pub fn called(&mut self, id: &str, tool: &str, input: &Value, edits: Option<&str>) {
        (self.spoke, self.message_is_stale) = (true, true);
        let main = ["command", "pattern", "file_path", "filePath", "path"].iter().find_map(|key| input[key].as_str());
        let input = main.or(input.as_str()).map_or_else(|| input.to_string(), |text| self.relative(text));
        (self.on_activity)(Activity::ToolCall { tool: shorten(tool), input: shorten(&input) });
        if self.open_calls.len() < MOST_OPEN_CALLS {
            self.open_calls.insert(shorten(id), Call { tool: shorten(tool), edits: edits.map(shorten) });
        }
    }

    pub fn returned(&mut self, id: &str, text: &str, failed: bool) {
        match self.open_calls.remove(id) {
            Some(Call { edits: Some(path), .. }) if !failed => self.edited(&path),
            Some(_) => (self.on_activity)(Activity::ToolResult { text: shorten(text), failed }),
            None => {}
        }
    }

    /// Records the end of a call that changed these files.
    pub fn returned_edits(&mut self, id: &str, paths: &[String]) {
        self.open_calls.remove(id);
        paths.iter().for_each(|path| self.edited(path));
    }

    pub fn edited(&mut self, path: &str) {
        self.spoke = true;
        (self.on_activity)(Activity::Edit { path: shorten(&self.relative(path)) });
    }

    /// Records that a tool call was denied. `call` is the id of the call, or else the tool's name.
    pub fn denied(&mut self, call: &str, reason: &str) {
        let tool = self.open_calls.remove(call).map_or_else(|| shorten(call), |call| call.tool);
        // The rest is advice to the model.
        let reason = reason.split_once(". ").map_or(reason, |(first, _)| first);
        (self.on_activity)(Activity::Denial { tool, reason: shorten(reason) });
    }

    /// Logs a remark of the agent's program.
    pub fn note(&self, text: &str) {
        self.note_message(&Message::verbatim(text));
    }

    pub fn note_message(&self, message: &Message) {
        (self.on_activity)(Activity::Note { text: message.shortened(shorten) });
    }

    pub fn retrying(&mut self, cause: Cause, words: &str) {
        self.note_message(&msg!("agent-request-refused", reason = words));
        self.refusal = Some((cause, shorten(words)));
        self.working = false;
    }

    pub fn stopped_retrying(&mut self) {
        self.refusal = None;
    }

    /// Whether the CLI has said why it is silent.
    pub fn is_busy(&self) -> bool {
        self.working || !self.open_calls.is_empty()
    }

    pub fn set_working(&mut self, working: bool) {
        self.working = working;
    }

    /// Whether the latest event is a successful end.
    pub fn set_finished(&mut self, finished: bool) {
        self.finished = finished;
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// Records the cause that the program's exit code stands for.
    pub fn exited_because(&mut self, cause: Cause) {
        let words = self.failure.take().map_or_else(|| self.noise.text(), |(_, words)| words);
        self.failed(cause, &words);
    }

    /// Records a failure. The first specific cause is kept.
    pub fn failed(&mut self, cause: Cause, words: &str) {
        if self.failure.as_ref().is_none_or(|(known, _)| *known == Cause::Other && !words.is_empty()) {
            self.failure = Some((cause, shorten(words)));
        }
    }

    /// Fails the run now, when the CLI would keep trying with no chance of success.
    pub fn give_up(&mut self, cause: Cause, words: &str) {
        self.failed(cause, words);
        self.stop.cancel();
    }

    /// What the conversation had used before this turn.
    pub fn earlier_usage(&self) -> Usage {
        self.ask.resume.map(|conversation| conversation.usage).unwrap_or_default()
    }

    /// Whether the CLI accepted its command line and started to work.
    pub fn began(&self) -> bool {
        self.session.is_some() || self.failure.is_some()
    }

    pub fn conclude(mut self, ending: Ending) -> Turn {
        self.end_message();
        let request = self.ask.request;
        // A timeout while the CLI was waiting for a limit to end is not the ticket's fault.
        if let (Some((cause, words)), Ending::Stalled | Ending::TimedOut) = (self.refusal.take(), ending) {
            self.failed(cause, &words);
        }
        let reply = match (self.failure.take(), ending) {
            (Some((Cause::NoVerdict, _)), Ending::Exited(_)) => Ok(self.reply()),
            (Some((cause, words)), _) if cause != Cause::Other || matches!(ending, Ending::Exited(_)) => {
                Err(cause::reported(&self.agent, cause, &words))
            }
            (None, Ending::Exited(0)) if self.finished => Ok(self.reply()),
            _ => Err(failure::ended(&self.agent.name, request, ending, &self.noise.text())),
        };
        Turn { reply, usage: self.usage, resets_at: self.resets_at, spoke: self.spoke }
    }

    fn reply(&mut self) -> Reply {
        let request = self.ask.request;
        let (prose, fenced) = verdict::from_text(request.role, &self.message);
        let (report, verdict) = match self.structured.take() {
            Some(value) => verdict::from_value(request.role, value, &prose),
            None => (prose, fenced),
        };
        let usage = self.earlier_usage() + self.usage;
        let conversation =
            self.session.take().map(|id| Conversation { command: request.spec.command.clone(), id, usage });
        Reply { report, verdict, conversation }
    }

    fn relative(&self, text: &str) -> String {
        let (path, workspace) = (Path::new(text), &self.ask.request.sandbox_policy.workspace);
        // In the sandbox, the agent sees its folder at the path of the user's checkout.
        let inside = path.strip_prefix(&workspace.path).or_else(|_| path.strip_prefix(&workspace.repository));
        inside.map_or_else(|_| text.to_owned(), |path| path.display().to_string())
    }

    /// Logs a line that is not an event, if `read_noise` says that it is worth showing.
    pub fn printed(&mut self, line: &str, read_noise: fn(&str, &mut Transcript) -> bool) {
        let line = strip_ansi_escapes::strip_str(shorten(line));
        if !line.trim().is_empty() && read_noise(&line, self) {
            self.noise.push(format!("{line}\n").as_bytes());
            (self.on_activity)(Activity::Output { text: line });
        }
    }
}

fn shorten(text: &str) -> String {
    if text.len() <= ACTIVITY_SIZE {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(ACTIVITY_SIZE)])
}
