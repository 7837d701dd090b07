//! Borrows the token of the `gh` program.

use super::address;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::process::find_program;
use crate::process::tool::{Input, Tool};
use crate::services::login::tidy_token;
use secrecy::SecretString;
use std::process::Command;
use std::time::Duration;

pub async fn from_gh(host: &Host, api: &str) -> Result<SecretString> {
    let site = address::gh_host(&api.parse().map_err(Error::internal)?).to_owned();
    let unavailable = |reason: Message| {
        let hint = msg!("gh-no-token-hint", site);
        Error::new(ErrorCode::NotLoggedIn, msg!("gh-no-token", site, reason), hint)
    };
    let mut command =
        Command::new(find_program(host, "gh", &host.data_dir).ok_or_else(|| unavailable(msg!("gh-not-on-path")))?);
    command.args(["auth", "token", "--hostname", &site]).current_dir(&host.data_dir).env_clear().envs(&host.env);
    let tool = Tool { command, input: Input::Bytes(Vec::new()), deadline: Duration::from_secs(60) };
    let output =
        tool.run(&|_| ()).await.map_err(|cause| unavailable(Message::verbatim(cause.to_string())).with_cause(cause))?;
    let token = tidy_token(&String::from_utf8_lossy(&output.stdout), &msg!("github-token-hint"))
        .ok()
        .filter(|_| output.code == Some(0));
    token.ok_or_else(|| {
        unavailable(output.stderr.lines().next().map_or_else(|| msg!("gh-printed-nothing"), Message::verbatim))
    })
}
