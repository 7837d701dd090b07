//! Tokens, as they are pasted or as `gh` gives them.

use super::address;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::process::find_program;
use crate::process::tool::{Input, Tool};
use secrecy::{ExposeSecret, SecretString};
use std::process::Command;
use std::time::Duration;

pub fn tidy(typed: &SecretString) -> Result<SecretString> {
    let token = typed.expose_secret().trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let hint = msg!("github-token-hint");
    if token.is_empty() {
        return Err(Error::invalid(msg!("github-token-empty"), hint));
    }
    if !token.chars().all(|c| c.is_ascii_graphic()) {
        return Err(Error::invalid(msg!("github-token-invalid"), hint));
    }
    Ok(token.into())
}

pub async fn from_gh(host: &Host, api: &str) -> Result<SecretString> {
    let site = address::gh_host(api)?;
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
    let token = tidy(&String::from_utf8_lossy(&output.stdout).as_ref().into()).ok().filter(|_| output.code == Some(0));
    token.ok_or_else(|| {
        unavailable(output.stderr.lines().next().map_or_else(|| msg!("gh-printed-nothing"), Message::verbatim))
    })
}
