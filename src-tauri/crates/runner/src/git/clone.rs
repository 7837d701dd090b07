//! Clones a repository. A credential in the URL is passed to git only through its environment, and never appears in an
//! argument, a file or a message.

use super::command::Git;
use crate::error::{Error, ErrorCode, Result};
use crate::host::Host;
use crate::message::{Message, msg};
use crate::model::CloneProgress;
use regex::Regex;
use secrecy::{ExposeSecret, SecretString};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;
use url::Url;

const DEADLINE: Duration = Duration::from_secs(6 * 60 * 60);

pub struct CloneUrl {
    /// The URL without its credential, which is safe to store and show.
    pub address: String,
    credential: Option<Credential>,
}

struct Credential {
    origin: String,
    /// The user name. It is secret, because some hosts accept a token in its place.
    user: SecretString,
    password: Option<SecretString>,
}

impl CloneUrl {
    /// Parses a clone URL. Returns None if `text` is a path rather than a URL.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        static SCP_LIKE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(?:\w[\w.-]*@)?\w[\w.-]+:[^\\\s]+$").expect("a valid pattern"));
        let text = text.strip_prefix("git clone ").unwrap_or(text).trim();
        if !text.contains("://") {
            let is_remote = SCP_LIKE.is_match(text) && !text.contains("::") && !Path::new(text).exists();
            return Ok(is_remote.then(|| Self { address: text.trim_end_matches('/').to_owned(), credential: None }));
        }
        // The error never quotes the URL. If it can't be parsed, there is no way to know which part is secret.
        let invalid =
            |why: Message| Error::invalid(msg!("clone-url-invalid", reason = why), msg!("clone-url-invalid-hint"));
        let mut url = Url::parse(text).map_err(|cause| invalid(Message::verbatim(cause.to_string())))?;
        let is_web = matches!(url.scheme(), "http" | "https");
        if !is_web && !matches!(url.scheme(), "ssh" | "git" | "file") {
            return Err(invalid(msg!("clone-url-bad-scheme")));
        }
        if is_web && url[url::Position::BeforePath..].contains('@') {
            return Err(invalid(msg!("clone-url-at-sign")));
        }
        let decode = |part: &str| SecretString::from(percent_decode(part));
        let credential = (is_web && (!url.username().is_empty() || url.password().is_some())).then(|| Credential {
            origin: url.origin().ascii_serialization(),
            user: decode(url.username()),
            password: url.password().map(decode),
        });
        // Both fail only on a URL that can have no credential.
        let _ = url.set_password(None);
        if is_web {
            let _ = url.set_username("");
        }
        let address = url[..url::Position::AfterPath].trim_end_matches('/').to_owned();
        Ok(Some(Self { address, credential }))
    }

    /// The name that `git clone` would give to the folder.
    pub fn name(&self) -> String {
        let last = self.address.trim_end_matches("/.git").rsplit(['/', ':']).next().unwrap_or_default();
        percent_decode(last.trim_end_matches(".git"))
    }

    /// Clones the repository to `into`, which must be an empty folder.
    pub async fn clone_to(
        &self,
        host: &Host,
        into: &Path,
        progress: &(dyn Fn(CloneProgress) + Send + Sync),
    ) -> Result<()> {
        // Git LFS installs the hook that uploads its files while it clones.
        let git = Git::with_hooks(host, into);
        let Some(credential) = &self.credential else { return self.attempt(&git, progress).await };
        let helper = r#"!f() { printf 'username=%s\npassword=%s\n' "$ORCHAI_GIT_USER" "$ORCHAI_GIT_PASSWORD"; }; f"#;
        // The empty helper turns the user's own off, so that none of them stores the credential.
        let with_credential = (git.clone().setting("credential.helper="))
            .setting(format!("credential.{}.helper={helper}", credential.origin))
            .var("ORCHAI_GIT_USER", credential.user.expose_secret())
            .var("ORCHAI_GIT_PASSWORD", credential.password.as_ref().map_or("", ExposeSecret::expose_secret));
        match self.attempt(&with_credential, progress).await {
            // The URL had a user name rather than a token, and the user's own credential helper may have the password.
            Err(_) if credential.password.is_none() && !into.join(".git").exists() => {
                self.attempt(&git, progress).await
            }
            result => result,
        }
    }

    async fn attempt(&self, git: &Git, progress: &(dyn Fn(CloneProgress) + Send + Sync)) -> Result<()> {
        static REPORT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"([A-Z][a-z]+ [a-z]+): +(\d{1,3})%").expect("a valid pattern"));
        let report = |said: &str| {
            if let Some((_, [phase, percent])) = REPORT.captures_iter(said).last().map(|found| found.extract()) {
                progress(CloneProgress { phase: phase.to_owned(), percent: percent.parse().unwrap_or(0) });
            }
        };
        let call =
            git.call(["clone", "--progress", "--origin=origin", "--recurse-submodules", "--", &self.address, "."]);
        call.deadline(DEADLINE).watch(&report).await?.bytes().map(drop).map_err(|error| match error.code {
            ErrorCode::Git => error.with_hint(msg!("clone-failed-hint")),
            _ => error,
        })
    }
}

fn percent_decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
