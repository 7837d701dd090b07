//! One start of an agent's program, from its command line to its reply.

use super::clis::acp::{self, Client, Goal, Preset};
use super::clis::{Cli, Events, Invocation};
use super::exchange::{Ask, Turn};
use super::{AgentRequest, custom, failure, health, needs, renewal};
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::Message;
use crate::model::{Activity, AgentSpec};
use crate::process::{Launch, Limits, OnActivity, PreparedRun, find_program};
use std::sync::Mutex;
use tokio_util::sync::CancellationToken;

pub async fn take(host: &Host, ask: &Ask<'_>, on_activity: OnActivity<'_>, cancel: &CancellationToken) -> Result<Turn> {
    let AgentRequest { spec, role, artifact_id, sandbox_policy, timeout, stall, .. } = ask.request;
    if ask.budget_usd.is_some_and(|left| left <= 0.0) {
        return Err(failure::over_budget(&name(spec)));
    }
    // A relative path is the user's own file, not what an earlier round left in the worktree.
    let program = find_program(host, spec.program(), &sandbox_policy.workspace.repository)
        .ok_or_else(|| health::missing(spec))?;
    let prepared_run = PreparedRun::new(host, sandbox_policy, on_activity).await?;
    let limits = Limits { timeout: *timeout, stall: Some(*stall) };
    let mut launch = Launch::new(&program);
    launch.settings_text = spec.args.join("\n");
    launch.env("ORCHAI_ROLE", role.to_string()).env("ORCHAI_TICKET", artifact_id);
    launch.env("ORCHAI_ATTEMPT", ask.request.attempt.to_string());

    let renewing = match Cli::of_program(spec.program()) {
        Some(cli) => cancel.run_until_cancelled(renewal::take_turn(host, cli, &program)).await,
        None => Some(Ok(None)),
    };
    let renewing = Mutex::new(renewing.ok_or_else(Error::cancelled)??);
    let on_activity = &|activity: Activity| {
        if let (Activity::Text { .. } | Activity::ToolCall { .. }, Ok(mut lock)) = (&activity, renewing.lock()) {
            *lock = None;
        }
        on_activity(activity);
    };
    let (invocation, stop) = (Invocation { host, ask, prepared_run: &prepared_run }, cancel.child_token());
    if let Some(preset) = Preset::of(spec) {
        acp::command(preset, &invocation, &mut launch)?;
        let mut client = Client::new((preset, Goal::Answer), &invocation, on_activity, stop.clone());
        let ending = prepared_run.run(launch, preset.state, limits, &mut client, &stop).await?;
        return Ok(client.conclude(ending));
    }
    let Some(cli) = Cli::of(spec) else {
        launch.needs = needs::of_custom_agent();
        launch.args(&spec.args).input = ask.prompt.to_owned();
        let mut output = custom::Output::new(on_activity);
        let ending = prepared_run.run(launch, &[], limits, &mut output, cancel).await?;
        return Ok(output.conclude(ask.request, ending));
    };
    launch.needs = cli.needs(host, spec);
    (cli.command)(&invocation, &mut launch)?;
    let mut events = Events::new(cli, ask, on_activity, stop.clone());
    let ending = prepared_run.run(launch, cli.state, limits, &mut events, &stop).await?;
    let began = events.began();
    let mut turn = events.conclude(ending);
    if !began && turn.reply.as_ref().is_err_and(|error| error.code == ErrorCode::AgentFailed) {
        turn.reply = health::check_options(host, cli, &program).await.and(turn.reply);
        // Resuming a conversation that no longer exists fails in the same way. In that case a new one is started.
        if ask.resume.is_none() && !turn.spoke {
            turn.reply = turn.reply.map_err(failure::at_start);
        }
    }
    Ok(turn)
}

fn name(spec: &AgentSpec) -> Message {
    let identity = Preset::of(spec).map(|preset| acp::identity(preset, spec)).or(Cli::of(spec).map(Cli::identity));
    identity.map_or_else(|| custom::name(spec), |identity| identity.name)
}
