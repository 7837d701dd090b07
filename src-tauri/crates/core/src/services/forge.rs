//! A forge: a hosted repository, with its pull requests.

use super::Comment;
use super::http::{Answered, Client};
use crate::error::{Error, Result};
use crate::model::{
    BranchName, Choice, Ci, CommitId, LineComment, PullStatus, RemoteIssue, ReviewVerdict, Timestamp, cut,
};
use async_trait::async_trait;

/// A write is sent once. The caller makes it safe to repeat.
#[async_trait]
pub trait Forge: Send + Sync {
    fn client(&self) -> &Client;

    fn details(&self) -> &ForgeDetails;

    /// The git ref under which the forge keeps a pull request's head.
    fn pull_ref(&self, number: u32) -> String {
        format!("refs/pull/{number}/head")
    }

    /// Whether a user may push. Also false when the forge refuses to say.
    async fn can_write(&self, user: &Choice) -> Result<bool>;

    /// The author of one of the repository's own issues.
    async fn issue_author(&self, _number: u32) -> Answered<Option<Choice>> {
        Ok(None)
    }

    async fn pull(&self, number: u32) -> Answered<Pull>;

    /// Lists all open pull requests and the closed ones that changed last. They may be limited to those between the
    /// given branches, and the caller checks that.
    async fn pulls(&self, head: Option<&str>, base: Option<&str>) -> Answered<Vec<Pull>>;

    async fn create_pull(&self, head: &str, base: &str, title: &str, body: &str) -> Answered<Pull>;

    async fn close_pull(&self, number: u32) -> Answered<()>;

    async fn request_review(&self, number: u32, login: &str) -> Answered<()>;

    /// Lists a pull request's comments that are in no review, oldest first.
    async fn pull_comments(&self, number: u32) -> Answered<Vec<Comment>>;

    async fn comment_on_pull(&self, number: u32, body: &str) -> Answered<()>;

    /// Lists the reviews that have been submitted, oldest first.
    async fn reviews(&self, _pull: &Pull) -> Answered<Vec<Review>> {
        Ok(Vec::new())
    }

    /// Posts a review. It is called only if the service's features include reviews.
    async fn post_review(&self, _number: u32, _review: &NewReview<'_>) -> Answered<()> {
        Err(Error::internal("this forge has no reviews").into())
    }

    /// The result of each CI job for the pull request's head.
    async fn ci(&self, pull: &Pull) -> Result<Vec<Ci>>;

    /// Whether CI has run in the repository before, so that a new commit can expect it.
    async fn has_ci(&self) -> Result<bool>;

    /// Merges a pull request, provided that its head is `commit`.
    async fn merge(&self, number: u32, commit: &CommitId) -> Answered<MergeAnswer>;

    fn sub_issues(&self) -> Option<&dyn SubIssues> {
        None
    }
}

/// The issues that an Architect makes for its subtasks. Every write is safe to repeat.
#[async_trait]
pub trait SubIssues: Send + Sync {
    async fn create(&self, issue: &NewSubIssue<'_>) -> Result<RemoteIssue>;

    async fn add_label(&self, number: u32, label: &str) -> Result<()>;

    /// An issue that is already closed keeps its reason.
    async fn close(&self, number: u32, completed: bool) -> Result<()>;
}

#[derive(Debug, Clone)]
pub struct ForgeDetails {
    /// The repository's id on the site.
    pub key: String,
    pub name: String,
    pub default_branch: BranchName,
    pub is_public: bool,
    pub is_archived: bool,
    pub can_push: bool,
    /// The account that Orchai uses. Its label is the login.
    pub account: Choice,
    /// What git sends with the token.
    pub git_username: String,
}

#[derive(Debug, Clone)]
pub struct Pull {
    pub number: u32,
    pub url: String,
    pub title: String,
    pub body: String,
    pub author: Option<Choice>,
    pub status: PullStatus,
    pub head: CommitId,
    pub head_branch: BranchName,
    pub base_branch: BranchName,
    pub is_from_fork: bool,
    /// None in a list, and while the forge works it out.
    pub conflicts: Option<bool>,
    pub updated_at: Option<Timestamp>,
}

impl Pull {
    pub fn is_open(&self) -> bool {
        self.status == PullStatus::Open
    }

    pub fn is_merged(&self) -> bool {
        self.status == PullStatus::Merged
    }
}

#[derive(Debug, Clone)]
pub struct Review {
    pub id: String,
    pub author: Option<Choice>,
    pub at: Option<Timestamp>,
    pub body: String,
    /// None for a plain comment.
    pub verdict: Option<ReviewVerdict>,
    pub is_dismissed: bool,
    /// None if it is not known which commit was reviewed.
    pub commit: Option<CommitId>,
    pub comments: Vec<LineComment>,
}

pub struct NewReview<'a> {
    pub commit: &'a str,
    pub verdict: Option<ReviewVerdict>,
    pub body: &'a str,
    /// Each is about a line of the diff.
    pub comments: &'a [LineComment],
}

pub struct NewSubIssue<'a> {
    /// The same for each try at creating one issue.
    pub key: &'a str,
    pub parent: u32,
    pub title: &'a str,
    pub body: &'a str,
    /// The branch that its pull request goes into.
    pub feature_branch: &'a BranchName,
    pub blocked_by: &'a [u32],
}

pub enum MergeAnswer {
    /// With the commit on the base branch, if the forge names it.
    Merged(Option<CommitId>),
    /// The forge can't be told which commit to merge, and has merged this other one.
    MergedAnother(CommitId),
    HeadMoved,
    /// It may work in a moment. The text is the forge's reason.
    NotReady(String),
    Refused(String),
}

/// The result of a CI job that failed.
pub(super) fn failed_job<'a>(name: &str, how: &str, details: impl IntoIterator<Item = &'a Option<String>>) -> Ci {
    const LONGEST: usize = 2000;
    let details = details.into_iter().flatten().map(|detail| detail.trim()).filter(|detail| !detail.is_empty());
    let details: String = details.map(|detail| format!("\n  {detail}")).collect();
    Ci::Failed { summary: cut(&format!("- {name}: {how}{details}"), LONGEST) }
}
