//! Orchai's side of one ACP conversation: JSON-RPC, one message on each line.
//!
//! Orchai has one request open at a time. It initialises the agent, opens a session, chooses the mode and the model, and
//! sends the prompt. The turn has succeeded only if the agent answers that prompt with `end_turn`, after a message.

use super::super::cause::{Cause, reset_time};
use super::super::{Invocation, Transcript, items, since, text, tokens};
use super::calls::{self, Call, Kind};
use super::permissions::Permissions;
use super::{ModelChoice, Preset, TokenCount, errors, identity};
use crate::agents::exchange::Turn;
use crate::agents::failure;
use crate::error::{Error, ErrorCode};
use crate::message::{Message, msg};
use crate::model::Usage;
use crate::process::{Dialogue, Ending, Lines, OnActivity, Reader, Stream};
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use tokio_util::sync::CancellationToken;

const VERSION: u64 = 1;
const METHOD_NOT_FOUND: i64 = -32601;
/// A message about an edit contains the whole file twice, so lines are longer than a CLI's events.
const LONGEST_MESSAGE: usize = 16 * 1024 * 1024;
/// How many bytes of answers an agent may ask for. They pile up if it doesn't read them.
const MOST_ANSWERED: usize = 16 * 1024 * 1024;
const MOST_OPEN_CALLS: usize = 100;
/// How often an agent that stops at a refusal is told to go on.
const MOST_REMINDERS: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Answer,
    /// Only open a session, which calls no model.
    Session,
}

/// The request whose answer Orchai waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Initialize,
    OpenSession,
    Configure,
    Prompt,
    Over,
}

/// The latest thing that the agent did in its turn.
enum Latest {
    Nothing,
    Message,
    Call,
    Refusal(&'static str),
    Error(String),
}

pub struct Client<'a> {
    preset: &'static Preset,
    goal: Goal,
    transcript: Transcript<'a>,
    permissions: Permissions,
    folder: PathBuf,
    /// The agent's own folder, such as `~/.kimi-code`, as this process sees it.
    state_folder: Option<PathBuf>,
    prompt: String,
    /// The mode and the model to choose through the protocol.
    mode: Option<&'static str>,
    model: Option<String>,
    lines: [Lines; 2],
    outbox: Vec<u8>,
    answered: usize,
    stage: Stage,
    request_id: u64,
    /// The agent's answer to `initialize`.
    greeting: Option<Value>,
    session: String,
    settings_to_send: VecDeque<(&'static str, Value)>,
    calls: BTreeMap<String, Call>,
    latest: Latest,
    reminders: u32,
    was_prompted: bool,
    /// The agent has answered the latest prompt with no error.
    has_ended_turn: bool,
    /// A failure that Orchai found itself.
    error: Option<Error>,
}

impl<'a> Client<'a> {
    /// Creates a client, with its first request ready to send. Cancelling `stop` ends the run.
    pub fn new(
        (preset, goal): (&'static Preset, Goal),
        run: &Invocation<'a, '_>,
        on_activity: OnActivity<'a>,
        stop: CancellationToken,
    ) -> Self {
        let (request, prepared_run) = (run.ask.request, run.prepared_run);
        let mut client = Self {
            preset,
            goal,
            transcript: Transcript::new(identity(preset, &request.spec), run.ask, on_activity, stop),
            permissions: Permissions::new(run),
            folder: prepared_run.seen_workspace().path,
            state_folder: preset.state.first().and_then(|state| prepared_run.folder_of(state)),
            prompt: run.instructed_prompt(),
            // In the sandbox, such a role's files are read-only.
            mode: preset.reading_mode.filter(|_| !request.role.writes() && !prepared_run.is_sandboxed()),
            model: run.model().filter(|_| preset.model == ModelChoice::Protocol).map(str::to_owned),
            lines: [Lines::with_limit(LONGEST_MESSAGE), Lines::default()],
            outbox: Vec::new(),
            answered: 0,
            stage: Stage::Initialize,
            request_id: 0,
            greeting: None,
            session: String::new(),
            settings_to_send: VecDeque::new(),
            calls: BTreeMap::new(),
            latest: Latest::Nothing,
            reminders: 0,
            was_prompted: false,
            has_ended_turn: false,
            error: None,
        };
        let greeting = json!({
            "protocolVersion": VERSION,
            "clientCapabilities": {"fs": {"readTextFile": false, "writeTextFile": false}, "terminal": false},
            "clientInfo": {"name": "orchai", "version": env!("CARGO_PKG_VERSION")},
        });
        client.request(Stage::Initialize, "initialize", greeting);
        client
    }

    /// The version that the agent gave for itself.
    pub fn version(&self) -> Option<String> {
        self.greeting.as_ref()?["agentInfo"]["version"].as_str().map(str::to_owned)
    }

    pub fn conclude(mut self, ending: Ending) -> Turn {
        self.read(Stream::Stdout, b"\n");
        self.read(Stream::Stderr, b"\n");
        // The log is complete only now: on a busy disk, its last line comes after the end of the turn.
        match (ending, self.logged_failure()) {
            (_, Some(words)) if self.has_ended_turn => {
                self.error = None;
                self.fail(errors::cause_in(&words), &words);
            }
            (Ending::Stalled | Ending::TimedOut, Some(words)) => {
                self.transcript.retrying(errors::cause_in(&words), &words);
            }
            _ => {}
        }
        let (agent, is_resumed) = (self.transcript.name(), self.transcript.ask.resume.is_some());
        // Once it has answered, it doesn't matter how its program ends.
        let has_answered = self.transcript.is_finished() && matches!(ending, Ending::Exited(_));
        let mut turn = self.transcript.conclude(if has_answered { Ending::Exited(0) } else { ending });
        turn.reply = self.error.map_or(turn.reply, Err).map_err(|error| match error.code {
            ErrorCode::AgentFailed | ErrorCode::Stalled | ErrorCode::Timeout if self.greeting.is_none() => {
                let message = msg!("acp-no-answer", agent).followed_by(&error.message);
                // A short time limit is the project's setting, and no fault of the agent's installation.
                let code = if error.code == ErrorCode::Timeout { error.code } else { ErrorCode::AgentCantStart };
                Error::new(code, message, msg!("acp-no-answer-hint"))
            }
            // A conversation that can't be resumed is started again.
            _ if !self.was_prompted && !is_resumed => failure::at_start(error),
            _ => error,
        });
        turn
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.outbox.extend(format!("{message}\n").bytes());
    }

    fn request(&mut self, stage: Stage, method: &str, params: Value) {
        (self.stage, self.request_id) = (stage, self.request_id + 1);
        self.send(json!({"id": self.request_id, "method": method, "params": params}));
    }

    fn send_prompt(&mut self, prompt: &str) {
        (self.was_prompted, self.has_ended_turn, self.latest) = (true, false, Latest::Nothing);
        let params = json!({"sessionId": self.session, "prompt": [{"type": "text", "text": prompt}]});
        self.request(Stage::Prompt, "session/prompt", params);
    }

    fn fail(&mut self, cause: Cause, words: &str) {
        self.transcript.resets_at = reset_time(words);
        self.transcript.failed(cause, words.lines().next().unwrap_or_default());
        self.stage = Stage::Over;
    }

    fn abort(&mut self, code: ErrorCode, message: Message, hint: Message) {
        self.error.get_or_insert(Error::new(code, message, hint));
        self.interrupt();
    }

    fn read_message(&mut self, message: &Value) {
        match (message["method"].as_str(), message.get("id")) {
            (Some("session/update"), None) => self.read_update(&message["params"]["update"]),
            (Some(_), None) => {}
            (Some(method), Some(id)) => self.answer(id, method, &message["params"]),
            (None, Some(id)) if *id == self.request_id && self.stage != Stage::Over => {
                self.transcript.end_message();
                match message.get("error").filter(|error| !error.is_null()).map(errors::read) {
                    Some((cause, words)) => self.fail(cause, &words),
                    None => self.read_result(&message["result"]),
                }
            }
            (None, _) => {}
        }
    }

    fn read_result(&mut self, result: &Value) {
        match self.stage {
            Stage::Initialize => self.open_session(result),
            Stage::OpenSession => self.configure(result),
            Stage::Configure => self.send_next_setting(),
            Stage::Prompt => self.end_turn(result),
            Stage::Over => {}
        }
    }

    /// The method by which the agent resumes a session, if it can.
    fn resume_method(&self) -> Option<&'static str> {
        let capabilities = &self.greeting.as_ref()?["agentCapabilities"];
        // Unlike `session/load`, this doesn't send the whole conversation back.
        let resumes = capabilities["sessionCapabilities"]["resume"].is_object();
        resumes.then_some("session/resume").or((capabilities["loadSession"] == true).then_some("session/load"))
    }

    fn open_session(&mut self, greeting: &Value) {
        self.greeting = Some(greeting.clone());
        if greeting["protocolVersion"] != VERSION {
            let (agent, version) = (self.transcript.name(), greeting["protocolVersion"].to_string());
            let message = msg!("acp-other-version", agent, version);
            return self.abort(ErrorCode::AgentCantStart, message, msg!("acp-other-version-hint"));
        }
        let mut params = json!({"cwd": self.folder.to_string_lossy(), "mcpServers": []});
        match (self.transcript.ask.resume, self.resume_method()) {
            (None, _) => self.request(Stage::OpenSession, "session/new", params),
            (Some(conversation), Some(method)) => {
                self.session = conversation.id.clone();
                params["sessionId"] = conversation.id.as_str().into();
                self.request(Stage::OpenSession, method, params);
            }
            (Some(_), None) => self.fail(Cause::Other, ""),
        }
    }

    /// Chooses the session's mode and model.
    fn configure(&mut self, session: &Value) {
        if let Some(id) = session["sessionId"].as_str() {
            self.session = id.to_owned();
        }
        self.transcript.session = self.resume_method().map(|_| self.session.clone());
        // Agents call the mode in which they ask `default`, even if they start in another.
        let has_default = items(&session["modes"]["availableModes"]).any(|mode| mode["id"] == "default");
        let mode = self.mode.or(has_default.then_some("default"));
        if let Some(mode) = mode.filter(|mode| session["modes"]["currentModeId"] != *mode) {
            self.settings_to_send.push_back(("session/set_mode", json!({"modeId": mode})));
        }
        if let Some(model) = self.model.take() {
            let option = items(&session["configOptions"]).find(|option| option["category"] == "model");
            self.settings_to_send.push_back(match option {
                Some(option) => ("session/set_config_option", json!({"configId": option["id"], "value": model})),
                None if session["models"].is_object() => ("session/set_model", json!({"modelId": model})),
                None => {
                    let message = msg!("acp-no-model-choice", agent = self.transcript.name(), model);
                    return self.abort(ErrorCode::AgentCantStart, message, msg!("acp-no-model-choice-hint"));
                }
            });
        }
        self.send_next_setting();
    }

    fn send_next_setting(&mut self) {
        if let Some((method, mut params)) = self.settings_to_send.pop_front() {
            params["sessionId"] = self.session.as_str().into();
            self.request(Stage::Configure, method, params);
        } else if self.goal == Goal::Session {
            self.finish();
        } else {
            let prompt = std::mem::take(&mut self.prompt);
            self.send_prompt(&prompt);
        }
    }

    fn finish(&mut self) {
        self.transcript.set_finished(true);
        self.stage = Stage::Over;
    }

    fn end_turn(&mut self, result: &Value) {
        let (so_far, counted) = (self.transcript.usage, read_tokens(&result["usage"]));
        self.transcript.usage = match self.preset.tokens {
            TokenCount::AllTurns if counted.input_tokens.is_some() => Usage { cost_usd: so_far.cost_usd, ..counted },
            TokenCount::Turn => so_far + counted,
            TokenCount::AllTurns | TokenCount::LastRequest => so_far,
        };
        let reason = text(&result["stopReason"]);
        let latest = std::mem::replace(&mut self.latest, Latest::Nothing);
        if let Latest::Error(words) = &latest {
            return self.fail(errors::cause_in(words), words);
        }
        self.has_ended_turn = true;
        match (reason, latest) {
            ("end_turn", Latest::Message) => self.finish(),
            // Many agents take a refusal for the user's wish to stop.
            ("end_turn" | "cancelled", Latest::Refusal(why)) if self.may_remind() => self.remind(&format!(
                "A rule refused that tool call, and nobody is here to allow it. {why}. Go on with your task without it."
            )),
            ("end_turn", Latest::Call) if self.may_remind() => self.remind("Finish your task, and give your report."),
            ("end_turn", _) => {
                let message = failure::quoting(msg!("agent-stopped-early", agent = self.transcript.name()), "");
                self.stage = Stage::Over;
                self.abort(ErrorCode::AgentFailed, message, msg!("agent-failed-hint"));
            }
            _ => self.fail(Cause::Other, reason),
        }
    }

    fn may_remind(&self) -> bool {
        self.reminders < MOST_REMINDERS && self.logged_failure().is_none()
    }

    fn remind(&mut self, prompt: &str) {
        self.reminders += 1;
        self.send_prompt(prompt);
    }

    fn logged_failure(&self) -> Option<String> {
        self.preset.logged_failure?(self.state_folder.as_ref()?, &self.session)
    }

    fn read_update(&mut self, update: &Value) {
        // Before the prompt, updates repeat an earlier conversation.
        if self.stage != Stage::Prompt {
            return;
        }
        // Qwen Code reports each request to the model here.
        self.transcript.usage = self.transcript.usage + read_tokens(&update["_meta"]["usage"]);
        match text(&update["sessionUpdate"]) {
            "agent_message_chunk" => self.read_text(text(&update["content"]["text"])),
            "tool_call" | "tool_call_update" => self.read_call(update),
            "usage_update" if update["cost"]["currency"] == "USD" => self.read_cost(update["cost"]["amount"].as_f64()),
            _ => {}
        }
    }

    fn read_text(&mut self, words: &str) {
        // Such a remark comes whole, while the model's words come a few at a time.
        let remark = |prefix: Option<&str>| words.strip_prefix(prefix?).filter(|rest| rest.split(' ').count() > 2);
        if let Some(note) = remark(self.preset.note_prefix) {
            return self.transcript.note(note);
        }
        self.transcript.saying(words);
        if !words.trim().is_empty() {
            self.transcript.stopped_retrying();
            self.latest = remark(self.preset.error_prefix).map_or(Latest::Message, |it| Latest::Error(it.to_owned()));
        }
    }

    /// Reads what the whole session has cost so far. Zero is also what agents report for an unknown price.
    fn read_cost(&mut self, total: Option<f64>) {
        let Some(cost) = since(self.transcript.earlier_usage().cost_usd, total.filter(|&it| it > 0.0)) else { return };
        self.transcript.usage.cost_usd = Some(cost);
        // An agent that has given its report may only be ending its turn.
        if self.transcript.ask.budget_usd.is_some_and(|cap| cost >= cap) && !matches!(self.latest, Latest::Message) {
            self.transcript.give_up(Cause::OverBudget, "");
        }
    }

    /// Takes a call out of the open ones, and adds what `fields` says about it.
    fn take_call(&mut self, fields: &Value) -> (String, Call) {
        self.transcript.end_message();
        self.transcript.stopped_retrying();
        let id = text(&fields["toolCallId"]).to_owned();
        let mut call = self.calls.remove(&id).unwrap_or_default();
        call.update(fields, self.preset.title_is_command);
        if self.calls.len() >= MOST_OPEN_CALLS {
            self.calls.pop_first();
        }
        (id, call)
    }

    fn show(&mut self, id: &str, call: &mut Call) {
        if !std::mem::replace(&mut call.is_shown, true) {
            self.latest = Latest::Call;
            self.transcript.called(id, &call.kind.to_string(), &call.summary().into(), None);
        }
    }

    fn read_call(&mut self, fields: &Value) {
        let ((id, mut call), status) = (self.take_call(fields), text(&fields["status"]));
        let has_ended = matches!(status, "completed" | "failed");
        // The first report of a call often lacks its input.
        let has_begun = status == "in_progress" && call.kind != Kind::Execute;
        if has_ended || has_begun || call.command.is_some() || !call.paths.is_empty() {
            self.show(&id, &mut call);
        }
        if !has_ended {
            self.calls.insert(id, call);
        } else if status == "completed" && call.kind == Kind::Edit && !call.paths.is_empty() {
            self.transcript.returned_edits(&id, &call.paths);
            if self.permissions.is_broken_by(&call) {
                let message = msg!("acp-edited-unasked", agent = self.transcript.name(), path = call.paths[0]);
                self.abort(ErrorCode::AgentFailed, message, msg!("acp-edited-unasked-hint"));
            }
        } else {
            self.transcript.returned(&id, &calls::output(fields), status == "failed");
        }
    }

    /// Answers a request of the agent's.
    fn answer(&mut self, id: &Value, method: &str, params: &Value) {
        let before = self.outbox.len();
        if method == "session/request_permission" {
            let outcome = self.decide(params);
            self.send(json!({"id": id, "result": {"outcome": outcome}}));
        } else {
            self.send(json!({"id": id, "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}));
        }
        self.answered += self.outbox.len() - before;
        if self.answered > MOST_ANSWERED {
            self.outbox.truncate(before);
            let message = msg!("acp-too-many-requests", agent = self.transcript.name());
            self.abort(ErrorCode::AgentFailed, message, msg!("agent-failed-hint"));
        }
    }

    fn decide(&mut self, request: &Value) -> Value {
        let cancelled = json!({"outcome": "cancelled"});
        if self.stage != Stage::Prompt {
            return cancelled;
        }
        let (id, mut call) = self.take_call(&request["toolCall"]);
        self.show(&id, &mut call);
        // An option that lasts is never chosen, because the agent would save it in the user's settings.
        let option = |kind: &str| items(&request["options"]).find(|option| option["kind"] == kind);
        let no_single_use = || option("allow_once").is_none().then_some("The agent can't allow a call just once");
        let refusal = self.permissions.refusal(&call).or_else(no_single_use);
        if let Some(reason) = refusal {
            self.transcript.denied(&id, reason);
            self.latest = Latest::Refusal(reason);
        }
        self.calls.insert(id, call);
        let chosen = option(if refusal.is_some() { "reject_once" } else { "allow_once" });
        chosen.map_or(cancelled, |option| json!({"outcome": "selected", "optionId": option["optionId"]}))
    }
}

impl Reader for Client<'_> {
    fn read(&mut self, stream: Stream, bytes: &[u8]) {
        let mut lines = std::mem::take(&mut self.lines[stream as usize]);
        lines.push(bytes, |line| {
            let Some(line) = line else { return self.transcript.note_message(&msg!("acp-line-too-long")) };
            match (stream == Stream::Stdout).then(|| serde_json::from_str::<Value>(line)) {
                Some(Ok(message)) if message["jsonrpc"] == "2.0" => self.read_message(&message),
                _ => self.transcript.printed(line, self.preset.read_noise),
            }
        });
        self.lines[stream as usize] = lines;
    }

    fn excuses_silence(&self) -> bool {
        self.transcript.is_busy()
    }

    fn dialogue(&mut self) -> Option<&mut dyn Dialogue> {
        Some(self)
    }
}

impl Dialogue for Client<'_> {
    fn take_input(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.outbox)
    }

    fn is_over(&self) -> bool {
        self.stage == Stage::Over
    }

    fn interrupt(&mut self) {
        if std::mem::replace(&mut self.stage, Stage::Over) == Stage::Prompt {
            self.send(json!({"method": "session/cancel", "params": {"sessionId": self.session}}));
        }
    }
}

fn read_tokens(used: &Value) -> Usage {
    let [input, output] = [&used["inputTokens"], &used["outputTokens"]];
    // Some agents count cached and thought tokens apart from those two. The total tells.
    let with_cache = tokens([input, &used["cachedReadTokens"], &used["cachedWriteTokens"]]);
    let with_thoughts = tokens([output, &used["thoughtTokens"]]);
    let total = tokens([&used["totalTokens"]]);
    let are_apart = with_cache.zip(with_thoughts).map(|(input, output)| input.saturating_add(output)) == total;
    let (input_tokens, output_tokens) =
        if are_apart { (with_cache, with_thoughts) } else { (tokens([input]), tokens([output])) };
    Usage { input_tokens, output_tokens, cost_usd: None }
}
