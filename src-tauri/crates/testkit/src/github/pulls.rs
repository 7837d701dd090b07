//! The routes under `pulls`. Heads, conflicts and merges are those of the real repository.

use super::hub::{Account, Hub, Issue, Pull, Review};
use super::routes::{Answer, Request, lagging_page, named, page};
use super::{issues, json};
use serde_json::{Value, json};

pub fn answer(hub: &mut Hub, request: &Request, route: &[&str]) -> Option<Answer> {
    let [number, route @ ..] = route else {
        return Some(if request.method == "POST" { create(hub, request) } else { list(hub, request) });
    };
    let issue = hub.find(number)?.clone();
    let (number, pull) = (issue.number, issue.pull.as_ref()?);
    Some(match (request.method, route) {
        ("GET", []) => {
            let mut answer = shown(hub, number, 200);
            if hub.settings.mergeable_unknown > 0 {
                hub.settings.mergeable_unknown -= 1;
                answer.body["mergeable"] = Value::Null;
            }
            answer
        }
        ("GET", ["reviews"]) => {
            let reviews = pull.reviews.iter().map(|review| json::review(hub, review)).collect();
            lagging_page(hub, request, reviews)
        }
        ("GET", ["comments"]) => {
            page(hub, request, pull.reviews.iter().flat_map(|review| json::review_comments(hub, review)).collect())
        }
        ("POST", ["reviews"]) => review(hub, request, &issue, pull)?,
        _ if !request.account.writes => return None,
        ("PATCH", []) => {
            let changed = hub.touch(number);
            if request.text("state") == "closed" {
                changed.closed = Some("not_planned".to_owned());
            }
            shown(hub, number, 200)
        }
        ("POST", ["requested_reviewers"]) => match named(request.body["reviewers"][0].as_str()?) {
            Some(asked) if asked == issue.author => {
                Answer::error(422, "Review cannot be requested from pull request author.")
            }
            Some(Account { login, writes: true, .. }) => {
                let reviewers = &mut hub.touch_pull(number).reviewers;
                reviewers.retain(|known| known != login);
                reviewers.push(login.to_owned());
                shown(hub, number, 201)
            }
            _ => Answer::error(422, "Reviews may only be requested from collaborators."),
        },
        ("PUT", ["merge"]) if hub.protected.contains(&pull.base) => {
            Answer::error(405, "You're not authorized to push to this branch.")
        }
        ("PUT", ["merge"]) if issue.closed.is_some() || pull.conflicts => {
            Answer::error(405, "Pull Request is not mergeable")
        }
        ("PUT", ["merge"]) if request.text("sha") != pull.head_commit => {
            Answer::error(409, "Head branch was modified.")
        }
        ("PUT", ["merge"]) if hub.settings.squash_only && request.text("merge_method") != "squash" => {
            Answer::error(405, "Merge commits are not allowed on this repository.")
        }
        ("PUT", ["merge"]) => {
            let commit = hub.merge(number, request.text("merge_method") == "squash");
            Answer::new(200, json!({ "sha": commit, "merged": true, "message": "Pull Request successfully merged" }))
        }
        _ => return None,
    })
}

fn shown(hub: &Hub, number: u32, status: u16) -> Answer {
    let issue = &hub.issues[number as usize - 1];
    Answer::new(status, json::whole_pull(hub, issue, issue.pull.as_ref().expect("it is a pull request")))
}

fn list(hub: &Hub, request: &Request) -> Answer {
    // Without its owner, the head is ignored.
    let head = request.parameter("head").and_then(|head| head.split_once(':')).map(|(_, branch)| branch);
    let wanted = |pull: &&Pull| {
        head.is_none_or(|head| head == pull.head && !pull.from_fork)
            && request.parameter("base").is_none_or(|base| base == pull.base)
    };
    let shown = |issue: &Issue| Some(json::pull(hub, issue, issue.pull.as_ref().filter(wanted)?));
    page(hub, request, issues::listed(hub, request).into_iter().filter_map(shown).collect())
}

fn create(hub: &mut Hub, request: &Request) -> Answer {
    let (head, base) = (request.text("head"), request.text("base"));
    let (Some(head_commit), Some(base_commit)) = (hub.bare.tip(head), hub.bare.tip(base)) else {
        return Answer::invalid(json!({ "resource": "PullRequest", "field": "head", "code": "invalid" }));
    };
    let mut open = hub.issues.iter().filter(|issue| issue.closed.is_none()).filter_map(|issue| issue.pull.as_ref());
    if open.any(|pull| pull.head == head && pull.base == base && !pull.from_fork) {
        return Answer::custom(&format!("A pull request already exists for acme:{head}."));
    }
    if hub.bare.holds(&base_commit, &head_commit) {
        return Answer::custom(&format!("No commits between {base} and {head}"));
    }
    let number = hub.add_pull(request.account, head, base, request.text("title"), request.text("body"));
    shown(hub, number, 201)
}

fn review(hub: &mut Hub, request: &Request, issue: &Issue, pull: &Pull) -> Option<Answer> {
    let (state, act) = match request.text("event") {
        "APPROVE" => ("APPROVED", Some("approve")),
        "REQUEST_CHANGES" => ("CHANGES_REQUESTED", Some("request changes on")),
        "COMMENT" => ("COMMENTED", None),
        _ => ("PENDING", None),
    };
    if let Some(act) = act.filter(|_| request.account == issue.author) {
        return Some(Answer::invalid(json!(format!("Review Can not {act} your own pull request"))));
    }
    let read = |comment: &Value| {
        let text = |field: &str| comment[field].as_str().map(String::from);
        Some((text("path")?, comment["line"].as_u64()? as u32, text("body")?))
    };
    let comments: Vec<_> =
        request.body["comments"].as_array().into_iter().flatten().map(read).collect::<Option<_>>()?;
    let commit = request.body["commit_id"].as_str().unwrap_or(&pull.head_commit);
    if !comments.iter().all(|(path, line, _)| hub.bare.shows_line(&pull.base_commit, commit, path, *line)) {
        return Some(Answer::invalid(json!("Line could not be resolved")));
    }
    let review = hub.add_review(issue.number, request.account, state, request.text("body"), Some(commit), comments);
    Some(Answer::new(200, json::review(hub, &review)))
}

impl Hub {
    pub fn add_pull(&mut self, author: Account, head: &str, base: &str, title: &str, body: &str) -> u32 {
        let issue = self.add_issue(author, title, body);
        issue.pull =
            Some(Pull { head: head.to_owned(), base: base.to_owned(), from_fork: !author.writes, ..Pull::default() });
        let number = issue.number;
        self.follow_branches();
        number
    }

    pub fn add_review(
        &mut self,
        number: u32,
        author: Account,
        state: &str,
        body: &str,
        commit: Option<&str>,
        comments: Vec<(String, u32, String)>,
    ) -> Review {
        let (id, at) = (self.new_id(), self.now());
        let pull = self.touch_pull(number);
        let commit = commit.unwrap_or(&pull.head_commit).to_owned();
        let review = Review { id, author, state: state.to_owned(), body: body.to_owned(), commit, comments, at };
        pull.reviews.push(review.clone());
        review
    }

    pub fn merge(&mut self, number: u32, squash: bool) -> String {
        let Pull { base, base_commit, head_commit, .. } = self.touch_pull(number).clone();
        let tree = self.bare.merged_tree(&base_commit, &head_commit).expect("it has no conflict");
        let message = format!("Merge pull request #{number}");
        let parents = [base_commit.as_str(), &head_commit];
        let commit = self.bare.commit_tree(&tree, &message, &parents[..if squash { 1 } else { 2 }]);
        self.bare.set(&format!("refs/heads/{base}"), &commit);
        self.touch_pull(number).merged = Some(commit.clone());
        self.touch(number).closed = Some("completed".to_owned());
        self.pushed();
        commit
    }

    /// Every pull request quotes the repository's last push, so each push changes all their ETags.
    pub fn pushed(&mut self) {
        self.pushes += 1;
        self.follow_branches();
    }

    fn follow_branches(&mut self) {
        let (bare, now) = (&self.bare, self.now());
        let branches =
            bare.repository.git(&["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads"]);
        let tip = |name: &str| branches.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        for issue in self.issues.iter_mut().filter(|issue| issue.closed.is_none()) {
            let Some(pull) = &mut issue.pull else { continue };
            let (Some(head), Some(base)) = (tip(&pull.head), tip(&pull.base)) else { continue };
            if head != pull.head_commit {
                bare.set(&format!("refs/pull/{}/head", issue.number), head);
                issue.updated_at = now;
            } else if base == pull.base_commit {
                continue;
            }
            (pull.head_commit, pull.base_commit) = (head.to_owned(), base.to_owned());
            pull.conflicts = bare.merged_tree(base, head).is_none();
        }
    }
}
