//! Posts the reviewer agent's verdict. No forge lets authors approve their own pull request or request changes to it,
//! so with only one account the verdict is posted as a comment.

use super::Publisher;
use super::pulls::comment_once;
use crate::error::Result;
use crate::model::{AccountRole, LineComment, ReviewVerdict, one_line};
use crate::services::NewReview;
use crate::services::http::{Marker, Trace};
use crate::store::credentials;
use serde_json::Value;

impl Publisher {
    pub async fn post_review(
        &self,
        key: &str,
        number: u32,
        commit: &str,
        verdict: ReviewVerdict,
        body: &str,
        comments: &[LineComment],
    ) -> Result<()> {
        let heading = match verdict {
            ReviewVerdict::Approve => "approves",
            ReviewVerdict::RequestChanges => "requests changes",
        };
        let mut all = Vec::new();
        for comment in comments {
            let path = self.scrubber().await?.hide(&comment.path);
            all.push(LineComment { path, body: self.body(&comment.body).await?, ..comment.clone() });
        }
        let (on_lines, on_files): (Vec<_>, Vec<_>) = all.iter().cloned().partition(|comment| comment.line.is_some());
        let (key, reference) = (format!("review:{number}:{key}"), self.reference().await?);
        let on_commit = if reference.features.reviews { String::new() } else { format!(" Reviewed commit: {commit}") };
        let said = format!("**Orchai's reviewer agent {heading}.**{on_commit}\n\n{body}");
        let (whole, without_lines) =
            (&self.body(&with_list(&said, &all)).await?, &self.body(&with_list(&said, &on_files)).await?);
        if !reference.features.reviews {
            let marker = Marker { verdict: Some(verdict), commit: Some(commit.into()), ..Marker::default() };
            return comment_once(self.forge().await?, &key, number, &marker, whole).await;
        }
        let second = self
            .cx
            .store
            .read(|db| credentials::find(db, &reference.service, &reference.site_url, AccountRole::Reviewer))?;
        let as_reviewer = match second {
            Some(_) => Some(self.open_as(AccountRole::Reviewer).await?),
            None => None,
        };
        let forge = as_reviewer.as_deref().unwrap_or(self.forge().await?);
        let (pull, details, on_lines) = (&forge.pull(number).await?, forge.details(), &on_lines);
        // The main account belongs to a person, and an agent must not approve in their name.
        let counts = as_reviewer.is_some() && pull.author.as_ref().is_none_or(|author| author.id != details.account.id);
        let find = |trace: Trace| async move {
            let reviews = forge.reviews(pull).await?;
            Ok(reviews.iter().any(|found| trace.is_on(found.author.as_ref(), &found.body)).then_some(Value::Bool(true)))
        };
        let send = |trace: Trace| async move {
            let marker = Marker { verdict: Some(verdict), ..trace.marker() };
            let review = NewReview {
                commit,
                verdict: counts.then_some(verdict),
                body: &marker.above(without_lines),
                comments: on_lines,
            };
            match forge.post_review(number, &review).await {
                // One line outside the diff fails the whole review.
                Err(failure) if failure.is(422) && !on_lines.is_empty() => {
                    forge
                        .post_review(number, &NewReview { body: &marker.above(whole), comments: &[], ..review })
                        .await?;
                }
                posted => posted?,
            }
            Ok(Value::Bool(true))
        };
        forge.client().once(&format!("{}:{key}", details.key), &details.account, find, send).await.map(drop)
    }
}

fn with_list(text: &str, comments: &[LineComment]) -> String {
    let item = |comment: &LineComment| {
        let line = comment.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("\n\n- `{}{line}`: {}", one_line(&comment.path).replace('`', "?"), comment.body)
    };
    text.to_owned() + &comments.iter().map(item).collect::<String>()
}
