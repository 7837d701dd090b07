//! What branches do to merge requests. Heads, conflicts and merges are those of the real repository.

use super::state::{Account, Change, DEFAULT_BRANCH, Key, Merge, NoteKind, Project, State};
use super::text;

impl Project {
    /// Brings the open merge requests up to date after a push. Their approvals stay.
    pub fn follow_branches(&mut self, pusher: Account) {
        let open = self.merge_requests.iter().filter(|request| request.state == State::Opened);
        for (key, known) in open.map(|request| (request.key, request.change.clone())).collect::<Vec<_>>() {
            let (Some(head), Some(target)) = (self.bare.tip(&known.source), self.bare.tip(&known.target)) else {
                continue;
            };
            if head != known.head {
                self.bare.set(&format!("refs/merge-requests/{}/head", key.iid()), &head);
                if !known.head.is_empty() {
                    self.note_commits(key, pusher, &format!("{}..{head}", known.head));
                    self.touch(key).change.former_heads.push(known.head);
                }
            } else if target == known.target_commit {
                continue;
            }
            let change = &mut self.item_mut(key).change;
            (change.head, change.target_commit, change.is_checked) = (head, target, false);
        }
    }

    fn note_commits(&mut self, key: Key, pusher: Account, range: &str) {
        let commits = self.bare.repository.git(&["log", "--reverse", "--format=<li>%h - %s</li>", range]);
        let count = commits.lines().count();
        let body = format!("added {count} commit{}\n\n<ul>{commits}</ul>", if count == 1 { "" } else { "s" });
        self.add_note(key, pusher, NoteKind::System, &body);
    }

    /// The `detailed_merge_status` that is known without a check.
    pub fn merge_status(&self, key: Key) -> &'static str {
        let request = self.item(key);
        match request.change {
            _ if request.state != State::Opened => "not_open",
            Change { is_checked: false, .. } => "checking",
            _ if request.is_draft() => "draft_status",
            Change { is_empty: true, .. } => "commits_status",
            Change { conflicts: true, .. } => "conflict",
            _ => "mergeable",
        }
    }

    /// Checks for conflicts if a branch has moved, and returns the `detailed_merge_status`.
    pub fn check(&mut self, key: Key) -> &'static str {
        let Change { head, target_commit, is_checked, .. } = &self.item(key).change;
        if !is_checked {
            let found = (self.bare.merged_tree(target_commit, head).is_none(), self.bare.holds(target_commit, head));
            let change = &mut self.item_mut(key).change;
            ((change.conflicts, change.is_empty), change.is_checked) = (found, true);
        }
        self.merge_status(key)
    }

    pub fn may_merge(&self, key: Key, account: Account) -> bool {
        let needed = if self.protected.contains(&self.item(key).change.target) { 40 } else { 30 };
        account.access_level >= Some(needed)
    }

    pub fn approve(&mut self, key: Key, account: Account) {
        let approved_by = &mut self.touch(key).change.approved_by;
        approved_by.retain(|known| *known != account);
        approved_by.push(account);
        self.add_note(key, account, NoteKind::System, "approved this merge request");
    }

    /// Makes a merge commit. A squash first replaces the source's commits with one.
    pub fn merge(&mut self, key: Key, by: Account, squash: bool) {
        let request = self.item(key).clone();
        let Change { source, target, head, target_commit, .. } = &request.change;
        let tree = self.bare.merged_tree(target_commit, head).expect("it has no conflict");
        let squash_commit = squash.then(|| self.bare.commit_tree(&tree, &request.title, &[target_commit]));
        let message = format!("Merge branch '{source}' into '{target}'\n\n{}", request.title);
        let commit = self.bare.commit_tree(&tree, &message, &[target_commit, squash_commit.as_ref().unwrap_or(head)]);
        self.bare.set(&format!("refs/heads/{target}"), &commit);
        if target == DEFAULT_BRANCH {
            let messages = self.bare.repository.git(&["log", "--format=%B", &format!("{target_commit}..{head}")]);
            self.close_issues(&format!("{}\n{}\n{messages}", request.title, request.description));
        }
        let merged = self.touch(key);
        (merged.state, merged.change.merged) = (State::Merged, Some(Merge { by, commit, squash_commit }));
        self.follow_branches(by);
    }

    fn close_issues(&mut self, text: &str) {
        for key in text::closed_issues(text).into_iter().map(Key::Issue) {
            if self.find(key).is_some_and(|issue| issue.state == State::Opened) {
                self.touch(key).set_open(false);
            }
        }
    }
}
