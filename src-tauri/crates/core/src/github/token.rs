//! Tokens, as they are pasted or as `gh` gives them.

use super::address;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::process::find_program;
use crate::process::tool::{Input, Tool};
use secrecy::{ExposeSecret, SecretString};
use std::process::Command;
use std::time::Duration;

pub fn tidy(typed: &SecretString) -> Result<SecretString> {
    let token = typed.expose_secret().trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let hint = "Make one on GitHub under Settings, Developer settings, Personal access tokens, and paste it alone.";
    if token.is_empty() {
        return Err(Error::invalid("No token was given.", hint));
    }
    if !token.chars().all(|c| c.is_ascii_graphic()) {
        return Err(Error::invalid("The token holds a space or a character that no token has.", hint));
    }
    Ok(token.into())
}

pub async fn from_gh(host: &Host, api: &str) -> Result<SecretString> {
    let site = address::gh_host(api)?;
    let unavailable = |why: &str| {
        let hint = format!("Run `gh auth login --hostname {site}`, or give Orchai a token of its own.");
        Error::new(ErrorCode::NotLoggedIn, format!("gh gave no token for {site}: {why}."), hint)
    };
    let mut command =
        Command::new(find_program(host, "gh", &host.data_dir).ok_or_else(|| unavailable("it is not on the PATH"))?);
    command.args(["auth", "token", "--hostname", &site]).current_dir(&host.data_dir).env_clear().envs(&host.env);
    let tool = Tool { command, input: Input::Bytes(Vec::new()), deadline: Duration::from_secs(60) };
    let output = tool.run(&|_| ()).await.map_err(|cause| unavailable(&cause.to_string()))?;
    let token = tidy(&String::from_utf8_lossy(&output.stdout).as_ref().into()).ok().filter(|_| output.code == Some(0));
    token.ok_or_else(|| unavailable(output.stderr.lines().next().unwrap_or("it printed none")))
}
