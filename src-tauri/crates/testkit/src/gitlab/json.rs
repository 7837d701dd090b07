//! Answers, in the shapes that GitLab gives.

use super::state::{
    Account, Change, DEFAULT_BRANCH, DEVELOPER, Item, Key, Note, NoteKind, PROJECT, PROJECT_ID, Pipeline, Project,
    State,
};
use crate::wire::merged;
use chrono::{DateTime, SecondsFormat, Utc};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};

fn time(at: DateTime<Utc>) -> String {
    at.to_rfc3339_opts(SecondsFormat::Millis, true)
}

pub fn user(project: &Project, account: Account) -> Value {
    json!({
        "id": account.id, "username": account.username, "name": format!("Sample {}", account.username),
        "state": "active", "locked": false, "avatar_url": null,
        "web_url": format!("{}/{}", project.base, account.username),
    })
}

fn users(project: &Project, accounts: &[Account]) -> Value {
    accounts.iter().map(|account| user(project, *account)).collect()
}

pub fn member(project: &Project, account: Account) -> Value {
    merged(user(project, account), json!({ "access_level": account.access_level, "expires_at": null }))
}

pub fn project(project: &Project) -> Value {
    json!({
        "id": PROJECT_ID, "name": "Shop", "path": "shop", "path_with_namespace": PROJECT, "description": null,
        "name_with_namespace": "Group / Sub / Shop", "web_url": project.web_url(), "visibility": "public",
        "namespace": { "id": 93, "name": "Sub", "path": "sub", "kind": "group", "full_path": "group/sub" },
        "http_url_to_repo": format!("{}.git", project.web_url()), "default_branch": DEFAULT_BRANCH,
        "archived": false, "empty_repo": false, "issues_enabled": true, "merge_requests_enabled": true,
        "issues_access_level": "enabled", "merge_requests_access_level": "enabled", "jobs_enabled": true,
        "merge_method": "merge", "squash_option": "default_off", "only_allow_merge_if_pipeline_succeeds": false,
        "permissions": { "project_access": { "access_level": DEVELOPER.access_level }, "group_access": null },
    })
}

pub fn label(name: &str) -> Value {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    json!({ "id": hasher.finish() >> 40, "name": name, "color": "#6699cc", "description": null })
}

/// `owner` is `project_id` or `group_id`.
pub fn milestone(number: u32, title: &str, owner: &str) -> Value {
    let owner_id = if owner == "project_id" { PROJECT_ID } else { 93 };
    json!({ "id": 600 + number, "iid": 1, "title": title, "state": "active", "description": null, owner: owner_id })
}

/// What issues and merge requests have in common.
fn item(project: &Project, item: &Item) -> Value {
    json!({
        "id": item.id, "iid": item.key.iid(), "project_id": PROJECT_ID, "title": item.title, "state": item.state.name(),
        "description": Some(&item.description).filter(|text| !text.is_empty()), "web_url": project.item_url(item.key),
        "created_at": time(item.created_at), "updated_at": time(item.updated_at),
        "closed_at": (item.state == State::Closed).then(|| time(item.updated_at)),
        "author": user(project, item.author), "labels": item.labels, "milestone": null, "discussion_locked": null,
        "assignees": users(project, &item.assignees), "assignee": users(project, &item.assignees)[0],
        "user_notes_count": item.comments().len(),
    })
}

pub fn issue(project: &Project, issue: &Item) -> Value {
    let own =
        json!({ "type": "ISSUE", "issue_type": "issue", "confidential": issue.confidential, "moved_to_id": null });
    merged(item(project, issue), own)
}

pub fn note(project: &Project, key: Key, note: &Note) -> Value {
    let item = project.item(key);
    let is_internal = note.kind == NoteKind::Internal;
    let shown = json!({
        "id": note.id, "type": null, "body": note.body, "author": user(project, note.author),
        "system": note.is_system(),
        "created_at": time(note.created_at), "updated_at": time(note.updated_at), "resolvable": false,
        "internal": is_internal, "confidential": is_internal, "project_id": PROJECT_ID,
        "noteable_id": item.id, "noteable_iid": key.iid(),
        "noteable_type": if let Key::Issue(_) = key { "Issue" } else { "MergeRequest" },
    });
    let NoteKind::Diff { path, line, head } = &note.kind else { return shown };
    let position = json!({
        "position_type": "text", "base_sha": item.change.target_commit, "start_sha": item.change.target_commit,
        "head_sha": head, "old_path": path, "new_path": path, "old_line": null, "new_line": line,
    });
    merged(shown, json!({ "type": "DiffNote", "position": position, "resolvable": true, "resolved": false }))
}

/// An item of a list. Listing starts no check for conflicts.
pub fn merge_request(project: &Project, request: &Item) -> Value {
    let (change, merge) = (&request.change, request.change.merged.as_ref());
    let has_conflicts = change.is_checked && (change.conflicts || change.is_empty);
    let status = project.merge_status(request.key);
    let own = json!({
        "source_branch": change.source, "target_branch": change.target, "sha": change.head,
        "source_project_id": PROJECT_ID, "target_project_id": PROJECT_ID, "draft": request.is_draft(),
        "detailed_merge_status": if status == "checking" { "unchecked" } else { status },
        "has_conflicts": has_conflicts, "blocking_discussions_resolved": true,
        "reviewers": users(project, &change.reviewers),
        "merge_commit_sha": merge.map(|merge| &merge.commit), "merged_at": merge.map(|_| time(request.updated_at)),
        "squash_commit_sha": merge.map(|merge| &merge.squash_commit),
        "merge_user": merge.map(|merge| user(project, merge.by)),
    });
    merged(item(project, request), own)
}

pub fn whole_merge_request(project: &Project, request: &Item) -> Value {
    let Change { head, target_commit, former_heads, .. } = &request.change;
    // Until the new head has a pipeline, this is that of a former head.
    let latest = project.pipelines.iter().rfind(|it| it.commit == *head || former_heads.contains(&it.commit));
    let base = project.bare.ask(&["merge-base", target_commit, head]);
    let details = json!({
        "detailed_merge_status": project.merge_status(request.key), "merge_error": null,
        "head_pipeline": latest.map(|latest| pipeline(project, latest)),
        "diff_refs": { "base_sha": base, "start_sha": target_commit, "head_sha": head },
        "user": { "can_merge": project.may_merge(request.key, DEVELOPER) },
    });
    merged(merge_request(project, request), details)
}

pub fn approvals(project: &Project, change: &Change) -> Value {
    let by: Vec<_> = change.approved_by.iter().map(|account| json!({ "user": user(project, *account) })).collect();
    let has_approved = change.approved_by.contains(&DEVELOPER);
    json!({
        "approved": !by.is_empty(), "approved_by": by,
        "user_has_approved": has_approved, "user_can_approve": !has_approved,
    })
}

pub fn pipeline(project: &Project, pipeline: &Pipeline) -> Value {
    json!({
        "id": pipeline.id, "project_id": PROJECT_ID, "sha": pipeline.commit, "ref": pipeline.branch,
        "status": if pipeline.passes { "success" } else { "failed" }, "source": "external",
        "created_at": time(pipeline.at), "updated_at": time(pipeline.at),
        "web_url": format!("{}/-/pipelines/{}", project.web_url(), pipeline.id),
    })
}

/// The one job of a pipeline.
pub fn status(project: &Project, of: &Pipeline) -> Value {
    let shown = pipeline(project, of);
    json!({
        "id": of.id + 1, "pipeline_id": of.id, "name": "tests", "sha": of.commit, "ref": of.branch,
        "status": shown["status"], "description": (!of.passes).then_some("2 tests failed"), "allow_failure": false,
        "target_url": shown["web_url"], "created_at": time(of.at), "finished_at": time(of.at),
    })
}

pub fn commit(project: &Project, id: &str, last_pipeline: Option<&Pipeline>) -> Value {
    let show = |format: &str| project.bare.repository.git(&["log", "-1", &format!("--format={format}"), id]);
    let last_pipeline = json!(last_pipeline.map(|last| pipeline(project, last)));
    json!({
        "id": id, "short_id": id[..8], "title": show("%s"), "message": show("%B"), "committed_date": show("%cI"),
        "parent_ids": show("%P").split_whitespace().collect::<Vec<_>>(), "project_id": PROJECT_ID,
        "status": last_pipeline["status"], "last_pipeline": last_pipeline,
        "web_url": format!("{}/-/commit/{id}", project.web_url()),
    })
}
