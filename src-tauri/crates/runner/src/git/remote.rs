//! Fetches from a remote, and pushes to a forge. No other code pushes. A push is never forced, and
//! runs no hook, because a hook would inherit the token. A fetch never moves one of the user's refs.

use super::{Repository, flat_name, head_ref, is_branch_name};
use crate::error::{Error, ErrorCode, Result};
use crate::lock::Lock;
use crate::message::msg;
use crate::model::{BranchName, CommitId};
use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretString};
use std::path::Path;
use std::time::Duration;

const FETCH_DEADLINE: Duration = Duration::from_secs(5 * 60);

impl Repository {
    pub async fn has_remote(&self, remote: &str) -> Result<bool> {
        Ok(self.git.call(["remote"]).text().await?.lines().any(|name| name == remote))
    }

    /// The addresses that a remote fetches from and pushes to: first as `insteadOf` rewrites them, then as they are
    /// written. Empty if there is no such remote.
    pub async fn remote_addresses(&self, remote: &str) -> Result<Vec<Vec<String>>> {
        if !self.has_remote(remote).await? {
            return Ok(Vec::new());
        }
        let setting =
            |name: &str| self.git.call(["config", "--get-all"]).arg(format!("remote.{remote}.{name}")).optional();
        let written = [setting("url").await?, setting("pushurl").await?].map(Option::unwrap_or_default);
        let rewritten = [
            self.git.call(["remote", "get-url", "--", remote]).text().await?,
            self.git.call(["remote", "get-url", "--push", "--all", "--", remote]).text().await?,
        ];
        Ok([rewritten, written]
            .map(|lists| lists.iter().flat_map(|list| list.lines()).map(String::from).collect())
            .into())
    }

    /// Fetches the remote's ref `name` into the private ref `into`, and returns its commit.
    pub async fn fetch_ref(&self, remote: &str, name: &str, into: &str) -> Result<CommitId> {
        let _one_at_a_time = Lock::exclusive(&self.host, &self.shared_name("fetch")?).await?;
        self.fetch(remote, &format!("+{name}:{into}")).await?;
        self.git.call(["rev-parse", "--verify", into]).text().await.map(Into::into)
    }

    pub(super) async fn fetch(&self, source: &str, refspec: &str) -> Result<()> {
        let _registry = self.read_registry().await?;
        let ended = (self.git.clone().setting("http.lowSpeedLimit=1").setting("http.lowSpeedTime=60"))
            .call(["fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"])
            .args(["--refmap=", "--", source, refspec])
            .deadline(FETCH_DEADLINE)
            .end()
            .await?;
        if ended.succeeded() {
            return Ok(());
        }
        let hint = msg!("fetch-failed-hint");
        Err(match ended.error() {
            full @ Error { code: ErrorCode::DiskFull, .. } => full,
            other => other.with_code(ErrorCode::Unreachable).with_hint(hint),
        })
    }
}

const HOSTED_DEADLINE: Duration = Duration::from_secs(10 * 60);

pub struct Hosted {
    repository: Repository,
    remote: String,
}

impl Hosted {
    /// Prepares access to a remote. `token` is sent only to `origin`, and is passed in the environment of these git
    /// processes. A remote that is reached over SSH uses the user's keys instead.
    pub fn new(
        mut repository: Repository,
        remote: &str,
        origin: &str,
        (username, token): (&str, &SecretString),
        ca_file: Option<&Path>,
    ) -> Self {
        let inherited = repository.host.var("GIT_CONFIG_COUNT").and_then(|count| count.to_str()?.parse().ok());
        let first: usize = inherited.unwrap_or(0);
        let credential = BASE64_STANDARD.encode(format!("{username}:{}", token.expose_secret()));
        // The empty value drops the headers that the user's settings have for the site, which would be sent as well.
        let headers = [String::new(), format!("Authorization: Basic {credential}")];
        let mut git = repository.git.var("GIT_CONFIG_COUNT", (first + headers.len()).to_string());
        for (at, header) in (first..).zip(headers) {
            git = git.var(&format!("GIT_CONFIG_KEY_{at}"), format!("http.{origin}/.extraheader"));
            git = git.var(&format!("GIT_CONFIG_VALUE_{at}"), header);
        }
        if let Some(ca_file) = ca_file {
            git = git.var("GIT_SSL_CAINFO", ca_file);
        }
        repository.git = git;
        Self { repository, remote: remote.to_owned() }
    }

    /// Fetches a branch and returns its tip. Returns None if the remote has no such branch.
    pub async fn fetch_branch(&self, branch: &BranchName) -> Result<Option<CommitId>> {
        let name = checked_ref(branch)?;
        match self.fetch(&name).await {
            Err(error) => {
                let listing = self.repository.git.call(["ls-remote", "--exit-code", "--", &self.remote, &name]);
                const NO_MATCH: Option<i32> = Some(2);
                if listing.deadline(HOSTED_DEADLINE).end().await?.output.code == NO_MATCH {
                    Ok(None)
                } else {
                    Err(error)
                }
            }
            tip => tip.map(Some),
        }
    }

    /// Fetches the ref `name` into a private one, and returns its commit.
    pub async fn fetch(&self, name: &str) -> Result<CommitId> {
        self.repository.fetch_ref(&self.remote, name, &format!("refs/orchai/hosted/{}", flat_name(name))).await
    }

    /// Pushes `commit` to a branch of the remote. Does nothing if that branch already contains it.
    pub async fn push(&self, commit: &CommitId, branch: &BranchName) -> Result<()> {
        // In a refspec, an empty source would delete the branch, and a plus sign would force the push.
        if commit.is_empty() || !commit.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::internal("a push was asked for with no commit id"));
        }
        let ended = (self.repository.git.clone().setting(format!("remote.{}.mirror=false", self.remote)))
            .call([
                "push",
                "--no-verify",
                "--no-follow-tags",
                "--no-signed",
                "--recurse-submodules=no",
                "--no-progress",
            ])
            .args(["--", &self.remote, &format!("{commit}:{}", checked_ref(branch)?)])
            .deadline(HOSTED_DEADLINE)
            .end()
            .await?;
        let said = |words: &[&str]| words.iter().any(|words| ended.output.stderr.contains(words));
        if ended.succeeded() {
            Ok(())
        } else if said(&["! [rejected]", "cannot lock ref"]) {
            self.ensure_contains(commit, branch).await
        } else if said(&[
            "[remote rejected]",
            "error: 403",
            "denied",
            "Authentication failed",
            "could not read Username",
        ]) {
            let hint = msg!("push-forbidden-hint");
            Err(Error::new(ErrorCode::Forbidden, ended.error().message, hint))
        } else {
            Err(Error::new(ErrorCode::Unreachable, ended.error().message, msg!("check-network-hint")))
        }
    }

    /// Uploads content to the remote's LFS store. Git normally does this in a hook, but Orchai pushes without hooks.
    pub async fn push_lfs_objects(&self, ids: &[String]) -> Result<()> {
        const IDS_PER_COMMAND: usize = 100;
        // Left unset, git-lfs records in the user's settings whether the server has locks.
        let git = self.repository.git.clone().setting("lfs.locksverify=false");
        for ids in ids.chunks(IDS_PER_COMMAND) {
            let upload = git.call(["lfs", "push", "--object-id", "--", &self.remote]).args(ids);
            let ended = upload.deadline(HOSTED_DEADLINE).end().await?;
            if !ended.succeeded() {
                return Err(Error::new(
                    ErrorCode::Git,
                    msg!("lfs-upload-failed", reason = ended.reason()),
                    msg!("lfs-upload-failed-hint"),
                ));
            }
        }
        Ok(())
    }

    async fn ensure_contains(&self, commit: &CommitId, branch: &BranchName) -> Result<()> {
        let (message, hint) = match self.fetch_branch(branch).await? {
            Some(tip) if self.repository.is_ancestor(commit, &tip).await? => return Ok(()),
            Some(_) => (msg!("push-branch-ahead", branch, remote = self.remote), msg!("push-branch-ahead-hint")),
            None => (msg!("push-name-clash", branch, remote = self.remote), msg!("push-name-clash-hint")),
        };
        Err(Error::new(ErrorCode::Conflict, message, hint))
    }
}

fn checked_ref(branch: &str) -> Result<String> {
    if is_branch_name(branch) {
        return Ok(head_ref(branch));
    }
    Err(Error::invalid(msg!("remote-branch-name-invalid", branch), msg!("remote-branch-name-invalid-hint")))
}
