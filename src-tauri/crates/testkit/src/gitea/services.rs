//! The real Gitea as a tracker and a forge of the shared test suite. People act through its API and through git.

use super::process::{PASSWORD, send};
use super::{ADMINISTRATOR, DEVELOPER, Gitea, STRANGER, TEAMMATE, folder, text};
use crate::repository::Repository;
use crate::services::{ForgeSite, Login, Person, PullRequest, Site, TrackerSite};
use rusqlite::{TransactionBehavior, params};
use serde_json::{Value, json};
use std::sync::atomic::Ordering;

fn account(person: Person) -> &'static str {
    match person {
        Person::Teammate => TEAMMATE,
        Person::Stranger => STRANGER,
    }
}

impl Site for Gitea {
    fn login(&self) -> Login {
        self.login_with(&self.token)
    }

    fn expire_token(&self) {
        self.process.call(DEVELOPER, "DELETE", &format!("users/{DEVELOPER}/tokens/{}", self.token.id), Value::Null);
    }

    fn take_request_count(&self) -> usize {
        self.requests.swap(0, Ordering::Relaxed)
    }
}

impl TrackerSite for Gitea {
    fn tracker_url(&self) -> String {
        self.repository_url()
    }

    fn ticket_url(&self, id: &str) -> String {
        format!("{}/issues/{id}", self.repository_url())
    }

    fn condition(&self) -> &'static str {
        "label=bug"
    }

    fn closing_status(&self) -> &'static str {
        "closed"
    }

    fn login_of(&self, person: Person) -> Option<String> {
        Some(account(person).to_owned())
    }

    fn holds_strangers(&self) -> bool {
        true
    }

    fn report(&self, by: Person, title: &str, text: &str, wanted: bool) -> String {
        let issue = json!({ "title": title, "body": text, "labels": wanted.then_some([self.label]) });
        let id = self.call(account(by), "POST", "issues", issue)["number"].to_string();
        // Gitea drops the labels that a reader gives.
        if wanted && by == Person::Stranger {
            self.set_wanted(&id, true);
        }
        id
    }

    /// Writes to the database, as the API is slow and can't date an issue in the past.
    fn add_old_tickets(&self, count: usize) {
        let repository = self.get("");
        let (id, owner) = (repository["id"].as_i64(), repository["owner"]["id"].as_i64());
        let mut database = self.process.database();
        let rows = database.transaction_with_behavior(TransactionBehavior::Immediate).unwrap();
        let last = "SELECT coalesce(max(max_index), 0) FROM issue_index WHERE group_id = ?1";
        let last: i64 = rows.query_row(last, [id], |row| row.get(0)).unwrap();
        let count = count as i64;
        let issues = "
            WITH RECURSIVE places(place) AS (SELECT 0 UNION ALL SELECT place + 1 FROM places LIMIT ?4),
                dated AS (SELECT place, unixepoch('now', '-3 days') - 60 * (?4 - place) AS time FROM places)
            INSERT INTO issue (repo_id, `index`, poster_id, name, content, is_closed, is_pull, num_comments,
                milestone_id, created_unix, updated_unix)
            SELECT ?1, ?3 + place + 1, ?2, 'Old ticket ' || place, 'Reported long ago.', 0, 0, 0, 0, time, time
            FROM dated";
        rows.execute(issues, params![id, owner, last, count]).unwrap();
        let labels =
            "INSERT INTO issue_label (issue_id, label_id) SELECT id, ?3 FROM issue WHERE repo_id = ?1 AND `index` > ?2";
        rows.execute(labels, params![id, last, self.label]).unwrap();
        rows.execute("REPLACE INTO issue_index (group_id, max_index) VALUES (?1, ?2)", params![id, last + count])
            .unwrap();
        rows.execute("UPDATE repository SET num_issues = num_issues + ?2 WHERE id = ?1", params![id, count]).unwrap();
        rows.commit().unwrap();
    }

    fn set_wanted(&self, id: &str, wanted: bool) {
        if wanted {
            self.call(TEAMMATE, "POST", &format!("issues/{id}/labels"), json!({ "labels": [self.label] }));
        } else {
            self.call(TEAMMATE, "DELETE", &format!("issues/{id}/labels/{}", self.label), Value::Null);
        }
    }

    fn set_open(&self, id: &str, open: bool) {
        self.call(TEAMMATE, "PATCH", &format!("issues/{id}"), json!({ "state": if open { "open" } else { "closed" } }));
    }

    fn is_open(&self, id: &str) -> bool {
        self.get(&format!("issues/{id}"))["state"] == "open"
    }

    fn delete(&self, id: &str) {
        self.call(TEAMMATE, "DELETE", &format!("issues/{id}"), Value::Null);
    }

    fn comment(&self, id: &str, by: Person, text: &str) {
        self.call(account(by), "POST", &format!("issues/{id}/comments"), json!({ "body": text }));
    }

    fn comments(&self, id: &str) -> Vec<String> {
        let comments = self.get(&format!("issues/{id}/comments"));
        comments.as_array().into_iter().flatten().map(|comment| text(&comment["body"])).collect()
    }

    /// Gitea takes only some kinds of file, such as `.log`, `.txt` and `.png`.
    fn attach(&self, id: &str, name: &str, bytes: &[u8]) -> bool {
        let boundary = format!("{:032x}", fastrand::u128(..));
        let start =
            format!("--{boundary}\r\nContent-Disposition: form-data; name=\"attachment\"; filename=\"{name}\"\r\n\r\n");
        let form = [start.as_bytes(), bytes, format!("\r\n--{boundary}--\r\n").as_bytes()].concat();
        let request = self.process.request(TEAMMATE, "POST", &self.route(&format!("issues/{id}/assets")));
        let request = request.header("content-type", format!("multipart/form-data; boundary={boundary}")).body(form);
        let (status, answer) = send(request).unwrap();
        assert_eq!(status, 201, "{answer}");
        true
    }
}

impl ForgeSite for Gitea {
    fn hosted(&self) -> Repository {
        Repository::at(folder(self.process, &self.name()))
    }

    fn pull_requests(&self) -> Vec<PullRequest> {
        let mut pulls: Vec<_> =
            self.list(TEAMMATE, "pulls?state=all&").iter().map(|it| self.pull_request(it)).collect();
        pulls.sort_by_key(|pull| pull.number);
        pulls
    }

    fn push(&self, branch: &str, files: &[(&str, &str)]) -> String {
        let (hosted, scratch) = (self.hosted(), tempfile::tempdir().unwrap());
        let start = if hosted.branches().iter().any(|name| name == branch) { branch } else { "main" };
        let clone = hosted.clone_to(scratch.path().join("clone"), &["--branch", start]);
        let commit = clone.commit("A person's change", files);
        let url = self.repository_url().replacen("://", &format!("://{TEAMMATE}:{PASSWORD}@"), 1);
        clone.git(&["push", &format!("{url}.git"), &format!("HEAD:refs/heads/{branch}")]);
        commit
    }

    fn report_ci(&self, commit: &str, passes: bool) {
        let (state, description) = if passes { ("success", "All tests passed") } else { ("failure", "2 tests failed") };
        let status = json!({ "context": "tests", "state": state, "description": description });
        self.call(TEAMMATE, "POST", &format!("statuses/{commit}"), status);
    }

    fn comment_on_pull(&self, number: u32, by: Person, text: &str) {
        self.comment(&number.to_string(), by, text);
    }

    fn approve(&self, number: u32) -> bool {
        self.review(number, json!({ "event": "APPROVED" }));
        true
    }

    fn merge_pull(&self, number: u32) {
        let route = self.route(&format!("pulls/{number}/merge"));
        self.process.wait_until("Gitea has checked the pull request for conflicts", || {
            let request = self.process.request(TEAMMATE, "POST", &route).json(&json!({ "Do": "merge" }));
            let (status, answer) = send(request).unwrap();
            assert!(status == 200 || answer["message"] == "Please try again later", "{status} {answer}");
            status == 200
        });
    }

    fn forbid_merges(&self, branch: &str) {
        let rule = json!({
            "rule_name": branch, "enable_push": true, "enable_push_whitelist": true, "enable_merge_whitelist": true,
            "push_whitelist_usernames": [TEAMMATE], "merge_whitelist_usernames": [TEAMMATE],
        });
        self.call(TEAMMATE, "POST", "branch_protections", rule);
    }
}

impl Gitea {
    fn pull_request(&self, pull: &Value) -> PullRequest {
        let number = pull["number"].as_u64().unwrap() as u32;
        // Only the timeline orders comments and reviews that were written in the same second.
        let timeline = self.get(&format!("issues/{number}/timeline"));
        // The timeline also has the text of a review that was never submitted.
        let reviews = self.list(ADMINISTRATOR, &format!("pulls/{number}/reviews?"));
        let is_submitted =
            |id: &Value| reviews.iter().any(|review| review["id"] == *id && review["state"] != "PENDING");
        let is_written = |entry: &&Value| {
            entry["body"] != ""
                && (entry["type"] == "comment" || (entry["type"] == "review" && is_submitted(&entry["review_id"])))
        };
        let written = timeline.as_array().into_iter().flatten().filter(is_written);
        PullRequest {
            number,
            title: text(&pull["title"]),
            body: text(&pull["body"]),
            // Unlike `ref`, the label keeps the branch's name after the branch is deleted.
            head: text(&pull["head"]["label"]),
            base: text(&pull["base"]["label"]),
            state: match (pull["merged"] == true, pull["state"] == "open") {
                (true, _) => "merged",
                (false, true) => "open",
                (false, false) => "closed",
            },
            comments: written.map(|entry| text(&entry["body"])).collect(),
        }
    }
}
