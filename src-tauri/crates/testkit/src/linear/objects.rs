//! The objects of Linear's schema that the fake serves, and the value of each of their fields.

use super::execute::Failure;
use super::workspace::{BACKEND, DEVELOPER, LABELS, STATES, USERS, Workspace};
use chrono::{DateTime, SecondsFormat, Utc};
use serde_json::{Value, json};

const FOUNDED: &str = "2024-01-01T00:00:00.000Z";

/// The fields of Linear's schema that are always null here.
const NULL_IN_ISSUE: &str = "activitySummary addedToCycleAt addedToProjectAt addedToTeamAt asksExternalUserRequester \
    asksRequester assignee autoArchivedAt autoClosedAt canceledAt cycle delegate dueDate estimate externalUserCreator \
    favorite integrationSourceType lastAppliedTemplate parent project projectMilestone recurringIssueTemplate \
    slaBreachesAt slaHighRiskAt slaMediumRiskAt slaStartedAt slaType snoozedBy snoozedUntilAt sourceComment startedAt \
    startedTriageAt subIssueSortOrder syncedWith triagedAt";
const NULL_IN_COMMENT: &str = "agentSession documentContent documentContentId editedAt externalThread externalUser \
    initiative initiativeId initiativeUpdate initiativeUpdateId onBehalfOf parent parentId post project projectId \
    projectUpdate projectUpdateId quotedText resolvedAt resolvingComment resolvingCommentId resolvingUser syncedWith";
const NULL_IN_USER: &str = "avatarUrl calendarHash description disableReason gitHubUserId lastSeen statusEmoji \
    statusLabel statusUntilAt timezone title";

#[derive(Debug, Clone, Copy)]
pub enum Object {
    Query,
    Organization,
    Team,
    Project,
    ActorBot,
    User(usize),
    WorkflowState(usize),
    IssueLabel(usize),
    Issue(usize),
    Comment(usize),
}

pub enum Resolved {
    /// Null, a scalar, a list of scalars, or JSON from which a selection picks members.
    Plain(Value),
    Object(Object),
    /// Every node, before the filter and the paging.
    Connection(Vec<Object>),
}

impl Object {
    pub fn type_name(self) -> String {
        format!("{self:?}").split('(').next().unwrap_or_default().to_owned()
    }

    pub fn id(self, workspace: &Workspace) -> String {
        let (kind, index) = match self {
            Self::Issue(at) => return workspace.issues[at].id.clone(),
            Self::Comment(at) => return workspace.comments[at].id.clone(),
            Self::Query | Self::Organization => (1, 0),
            Self::Team => (2, 0),
            Self::Project => (3, 0),
            Self::ActorBot => (4, 0),
            Self::User(at) => (5, at),
            Self::WorkflowState(at) => (6, at),
            Self::IssueLabel(at) => (7, at),
        };
        format!("{kind}e000000-0000-4000-8000-{index:012}")
    }

    pub fn field(self, workspace: &Workspace, name: &str, arguments: &Value) -> Result<Resolved, Failure> {
        let own = match self {
            Self::Query => return root(workspace, name, arguments["id"].as_str().unwrap_or_default()),
            Self::Organization => organization(name),
            Self::Team => team(workspace, name),
            Self::Project => (name == "name").then(|| plain("Checkout")),
            Self::ActorBot => bot(name),
            Self::User(at) => user(workspace, at, name),
            Self::WorkflowState(at) => state(at, name),
            Self::IssueLabel(at) => label(at, name),
            Self::Issue(at) => issue(workspace, at, name),
            Self::Comment(at) => comment(workspace, at, name),
        };
        match (own, name) {
            (Some(own), _) => Ok(own),
            (None, "__typename") => Ok(plain(self.type_name())),
            (None, "id") => Ok(plain(self.id(workspace))),
            (None, "createdAt" | "updatedAt") => Ok(plain(FOUNDED)),
            (None, "archivedAt") => Ok(NULL),
            (None, _) => Err(Failure::unknown_field(name, &self.type_name())),
        }
    }
}

const NULL: Resolved = Resolved::Plain(Value::Null);

fn root(workspace: &Workspace, name: &str, id: &str) -> Result<Resolved, Failure> {
    let comment = || workspace.comments.iter().position(|comment| comment.id == id);
    Ok(match name {
        "viewer" => Resolved::Object(Object::User(DEVELOPER)),
        "organization" => Resolved::Object(Object::Organization),
        "team" if id == "ENG" || id == Object::Team.id(workspace) => Resolved::Object(Object::Team),
        "team" => return Err(Failure::NotFound("Team")),
        "issue" => Resolved::Object(Object::Issue(workspace.find(id).ok_or(Failure::NotFound("Issue"))?)),
        "comment" => Resolved::Object(Object::Comment(comment().ok_or(Failure::NotFound("Comment"))?)),
        "teams" => Resolved::Connection(vec![Object::Team]),
        "projects" => Resolved::Connection(vec![Object::Project]),
        "users" => all(USERS.len(), Object::User),
        "workflowStates" => all(STATES.len(), Object::WorkflowState),
        "issueLabels" => all(LABELS.len(), Object::IssueLabel),
        "issues" => all(workspace.issues.len(), Object::Issue),
        "comments" => all(workspace.comments.len(), Object::Comment),
        _ => return Err(Failure::unknown_field(name, "Query")),
    })
}

fn organization(name: &str) -> Option<Resolved> {
    Some(match name {
        "name" => plain("Acme"),
        "urlKey" => plain("acme"),
        "teams" => Resolved::Connection(vec![Object::Team]),
        "users" => all(USERS.len(), Object::User),
        "labels" => all(BACKEND, Object::IssueLabel),
        _ => return None,
    })
}

fn team(workspace: &Workspace, name: &str) -> Option<Resolved> {
    Some(match name {
        "key" => plain("ENG"),
        "name" | "displayName" => plain("Engineering"),
        "private" => plain(false),
        "description" | "parent" => NULL,
        "organization" => Resolved::Object(Object::Organization),
        "states" => all(STATES.len(), Object::WorkflowState),
        "labels" => all(LABELS.len(), Object::IssueLabel),
        "members" => all(USERS.len(), Object::User),
        "projects" => Resolved::Connection(vec![Object::Project]),
        "issues" => all(workspace.issues.len(), Object::Issue),
        _ => return None,
    })
}

fn bot(name: &str) -> Option<Resolved> {
    Some(match name {
        "name" => plain("Slack"),
        "type" => plain("integration"),
        "subType" => plain("slack"),
        "userDisplayName" => plain("Customer"),
        "avatarUrl" => NULL,
        _ => return None,
    })
}

fn user(workspace: &Workspace, at: usize, name: &str) -> Option<Resolved> {
    let (display_name, full_name) = USERS[at];
    Some(match name {
        "name" => plain(full_name),
        "displayName" | "inviteHash" => plain(display_name),
        "initials" => plain(&full_name[..1]),
        "email" => plain(format!("{display_name}@example.com")),
        "url" => plain(format!("{}/acme/profiles/{display_name}", workspace.url)),
        "isMe" => plain(at == DEVELOPER),
        "active" | "isAssignable" | "isMentionable" | "canAccessAnyPublicTeam" => plain(true),
        "admin" | "owner" | "guest" | "app" | "supportsAgentSessions" | "hasGitHubCodeAccess" => plain(false),
        "avatarBackgroundColor" => plain("#5e6ad2"),
        "createdIssueCount" => plain(workspace.issues.iter().filter(|issue| issue.creator == Some(at)).count()),
        "organization" => Resolved::Object(Object::Organization),
        "teams" => Resolved::Connection(vec![Object::Team]),
        _ => return null_if_in(NULL_IN_USER, name),
    })
}

fn state(at: usize, name: &str) -> Option<Resolved> {
    Some(match name {
        "name" => plain(STATES[at].0),
        "type" => plain(STATES[at].1),
        "position" => plain(at),
        "color" => plain("#5e6ad2"),
        "team" => Resolved::Object(Object::Team),
        "description" | "inheritedFrom" => NULL,
        _ => return None,
    })
}

fn label(at: usize, name: &str) -> Option<Resolved> {
    Some(match name {
        "name" => plain(LABELS[at]),
        "color" => plain("#eb5757"),
        "isGroup" => plain(false),
        "team" if at == BACKEND => Resolved::Object(Object::Team),
        "team" | "parent" | "description" | "retiredAt" => NULL,
        _ => return None,
    })
}

fn issue(workspace: &Workspace, at: usize, name: &str) -> Option<Resolved> {
    let issue = &workspace.issues[at];
    Some(match name {
        "id" => plain(issue.id.as_str()),
        "identifier" => plain(format!("ENG-{}", at + 1)),
        "number" => plain(at + 1),
        "title" => plain(issue.title.as_str()),
        "description" => plain(Some(issue.description.as_str()).filter(|text| !text.is_empty())),
        "url" => plain(workspace.issue_url(at)),
        "branchName" => plain(format!("developer/eng-{}", at + 1)),
        "priority" => plain(3),
        "priorityLabel" => plain("Medium"),
        "createdAt" => plain(time(issue.created)),
        "updatedAt" => plain(time(issue.updated)),
        "completedAt" => plain((STATES[issue.state].1 == "completed").then(|| time(issue.updated))),
        "archivedAt" => plain(issue.trashed.map(time)),
        "trashed" => plain(issue.trashed.map(|_| true)),
        "team" => Resolved::Object(Object::Team),
        "state" => Resolved::Object(Object::WorkflowState(issue.state)),
        "creator" => issue.creator.map_or(NULL, |user| Resolved::Object(Object::User(user))),
        "botActor" => issue.creator.map_or(Resolved::Object(Object::ActorBot), |_| NULL),
        "labels" => Resolved::Connection(vec![Object::IssueLabel(issue.label)]),
        "labelIds" => plain(vec![Object::IssueLabel(issue.label).id(workspace)]),
        "comments" => {
            let own = workspace.comments.iter().enumerate().filter(|(_, comment)| comment.issue == at);
            Resolved::Connection(own.map(|(at, _)| Object::Comment(at)).collect())
        }
        "attachments" | "children" | "relations" | "inverseRelations" => Resolved::Connection(Vec::new()),
        "previousIdentifiers" | "reactions" => plain(json!([])),
        "reactionData" => plain(json!({})),
        "boardOrder" | "sortOrder" | "prioritySortOrder" | "customerTicketCount" => plain(0),
        "inheritsSharedAccess" => plain(false),
        "sharedAccess" => plain(json!({
            "__typename": "IssueSharedAccess", "isShared": false, "viewerHasOnlySharedAccess": false,
            "sharedWithCount": 0, "sharedWithUsers": [], "disallowedIssueFields": [],
        })),
        _ => return null_if_in(NULL_IN_ISSUE, name),
    })
}

fn comment(workspace: &Workspace, at: usize, name: &str) -> Option<Resolved> {
    let comment = &workspace.comments[at];
    Some(match name {
        "body" => plain(comment.body.as_str()),
        "url" => plain(format!("{}#comment-{}", workspace.issue_url(comment.issue), &comment.id[..8])),
        "createdAt" | "updatedAt" => plain(time(comment.created)),
        "issue" => Resolved::Object(Object::Issue(comment.issue)),
        "issueId" => plain(workspace.issues[comment.issue].id.as_str()),
        "user" => comment.user.map_or(NULL, |user| Resolved::Object(Object::User(user))),
        "botActor" => comment.user.map_or(Resolved::Object(Object::ActorBot), |_| NULL),
        "children" => Resolved::Connection(Vec::new()),
        "reactions" => plain(json!([])),
        "reactionData" => plain(json!({})),
        "hideInLinear" | "isArtificialAgentSessionRoot" => plain(false),
        _ => return null_if_in(NULL_IN_COMMENT, name),
    })
}

fn plain(value: impl Into<Value>) -> Resolved {
    Resolved::Plain(value.into())
}

fn all(count: usize, object: fn(usize) -> Object) -> Resolved {
    Resolved::Connection((0..count).map(object).collect())
}

fn null_if_in(names: &str, name: &str) -> Option<Resolved> {
    names.split(' ').any(|known| known == name).then_some(NULL)
}

fn time(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}
