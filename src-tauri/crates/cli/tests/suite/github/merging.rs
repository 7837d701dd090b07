//! Opening, finding and merging pull requests on GitHub.

use super::{Desk, FEATURE};
use orchai_core::model::{MergeOutcome, PullStatus};
use orchai_testkit::github::{DEVELOPER, Fault, MAINTAINER, STRANGER};

#[test]
fn only_the_reviewed_commit_is_merged_and_a_conflict_is_told_apart() {
    let desk = Desk::new();
    let forge = desk.forge();
    let (first, reviewed) = desk.pull("a", &[("app.txt", "a\n")]);
    let (second, clashing) = desk.pull("b", &[("app.txt", "b\n")]);
    let moved = desk.github.commit("a", "", &[("more.txt", "more\n")]);
    assert_eq!(desk.run(forge.merge(first, &reviewed.as_str().into())), MergeOutcome::HeadMoved);

    desk.github
        .fault("PUT pulls/N/merge", Fault::Refuse(405, "Base branch was modified. Review and try the merge again."));
    let outcome = desk.run(forge.merge(first, &moved.as_str().into()));
    assert_eq!(outcome, MergeOutcome::Merged { commit: desk.github.tip(FEATURE).unwrap().into() });
    assert_eq!(desk.run(forge.merge(first, &moved.as_str().into())), outcome);

    desk.github.configure(|settings| settings.mergeable_unknown = 3);
    assert_eq!(desk.run(forge.merge(second, &clashing.as_str().into())), MergeOutcome::Conflict);
    desk.github.configure(|settings| settings.mergeable_unknown = 2);
    assert!(desk.run(forge.pull_state(second)).conflicts);
    desk.run(async { tokio::try_join!(forge.close_pull(first), forge.close_pull(second)) });
    assert_eq!(
        [first, second].map(|number| desk.run(forge.pull_state(number)).state),
        [PullStatus::Merged, PullStatus::Closed]
    );
    desk.github.assert_conforms();
}

#[test]
fn a_rule_of_the_repository_is_followed_or_handed_to_a_person() {
    let desk = Desk::new();
    desk.github.configure(|settings| settings.squash_only = true);
    let (forge, (number, head)) = (desk.forge(), desk.pull("a", &[("a.txt", "a\n")]));
    let reason = "At least 1 approving review is required";
    desk.github.fault("PUT pulls/N/merge", Fault::Refuse(405, reason));
    let outcome = desk.run(forge.merge(number, &head.as_str().into()));
    assert!(matches!(&outcome, MergeOutcome::Blocked { reason: given } if given.english() == reason), "{outcome:?}");
    assert!(matches!(desk.run(forge.merge(number, &head.as_str().into())), MergeOutcome::Merged { .. }));
}

#[test]
fn nothing_is_merged_into_the_trunk() {
    let desk = Desk::new();
    let (head, trunk) = (desk.github.commit("a", "main", &[("a.txt", "a\n")]), desk.github.tip("main"));
    let number = desk.github.open_pull(DEVELOPER, "a", "main", "");
    assert!(matches!(desk.run(desk.forge().merge(number, &head.as_str().into())), MergeOutcome::Blocked { .. }));
    assert_eq!(desk.github.tip("main"), trunk);
}

#[test]
fn a_pull_request_is_opened_once_github_sees_the_push_and_bad_reviewers_are_warnings() {
    let desk = Desk::new();
    let forge = desk.forge();
    desk.github.commit(FEATURE, "main", &[("a.txt", "a\n")]);
    desk.github.fault("POST pulls", Fault::Refuse(422, "No commits between main and the branch"));
    let pull = desk.run(forge.open_pull(&FEATURE.into(), &"main".into(), "Add a cart", "Closes #1"));
    let logins = ["developer", "nobody", " @Maintainer", "stranger"].map(String::from);
    assert_eq!(desk.run(forge.request_reviewers(pull.number, &logins)).len(), 3);
    assert_eq!(desk.github.issue(pull.number).pull.unwrap().reviewers, ["maintainer"]);
}

#[test]
fn an_issues_pull_requests_are_found_by_their_words_or_their_branch() {
    let desk = Desk::new();
    let forge = desk.forge();
    desk.github.commit(FEATURE, "main", &[]);
    let open = |author, branch: &str, base, body| {
        desk.github.commit(branch, "main", &[(&branch.replace('/', "-"), "new\n")]);
        desk.github.open_pull(author, branch, base, body)
    };
    let by_branch = open(DEVELOPER, "orchai/1", FEATURE, "");
    let by_words = open(MAINTAINER, "cart", "main", "This fixes #1.");
    let by_stranger = open(STRANGER, "theirs", FEATURE, "Closes #1");
    open(DEVELOPER, "orchai/12", FEATURE, "Closes #12, see #1");
    desk.run(forge.close_pull(open(MAINTAINER, "abandoned", FEATURE, "Closes #1")));
    desk.github.merge(by_branch);
    let found = |base| -> Vec<_> {
        let pulls = desk.run(forge.pulls_for_issue(1, base)).into_iter();
        pulls.map(|found| (found.pull.number, found.trusted, found.from_fork, found.merged)).collect()
    };
    let (ours, theirs) = ((by_branch, true, false, true), (by_stranger, false, true, false));
    assert_eq!(found(None), [ours, (by_words, true, false, false), theirs]);
    assert_eq!(found(Some(FEATURE)), [ours, theirs]);
}
