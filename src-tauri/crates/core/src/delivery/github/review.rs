//! Posts the reviewer agent's verdict. GitHub doesn't let authors approve their own pull request or request changes to
//! it, so with only one account the verdict is posted as a comment.

use super::once::Trace;
use super::{Forge, text};
use crate::error::Result;
use crate::github::{Marker, login};
use crate::model::{GithubRole, LineComment, ReviewVerdict};

impl Forge {
    pub async fn post_review(
        &self,
        key: &str,
        number: u32,
        commit: &str,
        verdict: ReviewVerdict,
        body: &str,
        comments: &[LineComment],
    ) -> Result<()> {
        let mut repo = self.repo().await?.clone();
        let has_second_account = login::has_account(&self.cx, &self.site, GithubRole::Reviewer)?;
        if has_second_account {
            repo = repo.through(login::connect(&self.cx, &self.site, GithubRole::Reviewer).await?);
        }
        let repo = &repo;
        let is_own = repo.pull(number).await?.0.user.is_some_and(|author| author.id == repo.client.user_id());
        let (event, heading) = match verdict {
            ReviewVerdict::Approve => ("APPROVE", "approves"),
            ReviewVerdict::RequestChanges => ("REQUEST_CHANGES", "requests changes"),
        };
        // The main account belongs to a person, and an agent must not approve in their name.
        let event = if has_second_account && !is_own { event } else { "COMMENT" };
        let scrubber = self.scrubber().await?;
        let harmless = |words: &str| text::disable_keywords(&scrubber.hide(words));
        let said = &format!("**Orchai's reviewer agent {heading}.**\n\n{}", harmless(body));
        let defused = |comment: &LineComment| LineComment {
            path: scrubber.hide(&comment.path),
            body: text::body(&harmless(&comment.body)),
            ..comment.clone()
        };
        let all: &Vec<_> = &comments.iter().map(defused).collect();

        let find = |trace: Trace| async move {
            let reviews = repo.reviews(number).await?;
            Ok(reviews
                .iter()
                .find(|found| trace.is_on(found.user.as_ref(), found.body.as_deref()))
                .map(|found| found.id))
        };
        let send = |trace: Trace| async move {
            let marker = Marker { verdict: Some(verdict), ..trace.marker() };
            let body = |in_body: &[LineComment]| marker.above(&text::body(&with_list(said, in_body)));
            let (on_lines, on_files): (Vec<_>, Vec<_>) =
                all.iter().cloned().partition(|comment| comment.line.is_some());
            let posted = match repo.create_review(number, commit, event, &body(&on_files), &on_lines).await {
                // One line outside the diff fails the whole review.
                Err(failure) if failure.is(422) && !on_lines.is_empty() => {
                    repo.create_review(number, commit, event, &body(all), &[]).await
                }
                posted => posted,
            };
            Ok(posted?.id)
        };
        self.once(repo, &format!("review:{number}:{key}"), find, send).await.map(drop)
    }
}

fn with_list(text: &str, comments: &[LineComment]) -> String {
    let item = |comment: &LineComment| {
        let line = comment.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("\n\n- `{}{line}`: {}", comment.path.replace(['`', '\n', '\r'], "?"), comment.body)
    };
    text.to_owned() + &comments.iter().map(item).collect::<String>()
}
