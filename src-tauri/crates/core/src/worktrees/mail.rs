//! Formats a fix as an email patch for `git am`.

use super::{commit_message, with_owners};
use crate::context::Context;
use crate::error::Result;
use crate::git::Repository;
use crate::model::WorktreeId;
use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;
use std::sync::LazyLock;

/// Builds the email patch. `git format-patch` is not used, because it follows the user's settings, and a plain `git am`
/// fails on its output for a file with carriage returns.
pub async fn mail_patch(cx: &Context, id: &WorktreeId) -> Result<String> {
    // `git am` would read such a line as the start of the diff, the start of another email, or a header.
    static SPECIAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?im)^(---|diff -|Index: |>?From[ :]|Subject:|Date:|\[PATCH\])").expect("a valid pattern")
    });
    let (worktree, project, _) = cx.store.read(|db| with_owners(db, id))?;
    let repository = Repository::of(&cx.host, &project).await?;
    let (fix, message) = (worktree.fix()?, commit_message(cx, id)?);
    let (subject, body) = message.split_once('\n').unwrap_or((&message, ""));
    let body = format!("{}\n---\n", SPECIAL.replace_all(body.trim(), " $1"));
    let content =
        [body.trim_start_matches('\n').as_bytes(), &repository.exact_patch(&worktree.fork_commit, fix).await?].concat();
    let (encoding, content) = match std::str::from_utf8(&content) {
        Ok(text) if !text.contains(['\r', '\0']) => ("8bit", text.to_owned()),
        _ => ("base64", content.chunks(57).map(|line| BASE64_STANDARD.encode(line) + "\n").collect()),
    };
    // Git reads a header in plain UTF-8, but decodes whatever looks encoded.
    let subject = if subject.contains("=?") {
        format!("=?UTF-8?B?{}?=", BASE64_STANDARD.encode(subject))
    } else {
        subject.to_owned()
    };
    Ok(format!(
        "From {fix} Mon Sep 17 00:00:00 2001\nFrom: {}\nDate: {}\nSubject: [PATCH] {subject}\nMIME-Version: 1.0\n\
         Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: {encoding}\n\n{content}",
        repository.author().await?,
        worktree.created_at.0.format("%a, %d %b %Y %H:%M:%S +0000"),
    ))
}
