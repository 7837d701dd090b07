//! GitHub issues as tickets.

use super::{Desk, FEATURE};
use orchai_core::model::{Question, TicketStatus};
use orchai_core::store::attempts;
use orchai_core::{ErrorCode, tracker_sync};
use orchai_testkit::github::{Account, DEVELOPER, MAINTAINER, REPORTER, STRANGER};

impl Desk {
    fn watch(&self, options: &[&str]) {
        self.world.json(&[&["tracker", "add", &self.github.repository_url()], options].concat());
    }

    fn labelled(&self, author: Account, labels: &[&str]) -> u32 {
        let number = self.github.open_issue(author, "Something", "");
        self.github.edit(number, |issue| issue.labels = labels.iter().map(|&label| label.to_owned()).collect());
        number
    }

    /// The project's tickets after a poll, each with whether it waits to be started.
    fn polled(&self) -> Vec<(u32, bool)> {
        self.world.json(&["poll"]);
        let tickets = self.tickets().into_iter();
        tickets
            .map(|ticket| (ticket.artifact_id.parse().unwrap(), ticket.question == Some(Question::UntrustedReporter)))
            .collect()
    }
}

#[test]
fn filters_work_on_labels_people_milestones_and_types() {
    let desk = Desk::new();
    (0..6).for_each(|at| _ = desk.pull(&format!("branch-{at}"), &[]));
    let (bug, both) = (desk.labelled(MAINTAINER, &["bug"]), desk.labelled(DEVELOPER, &["bug", "À trier"]));
    desk.github.edit(bug, |issue| (issue.assignees, issue.kind) = (vec![DEVELOPER], Some("Task".to_owned())));
    desk.github.edit(both, |issue| issue.milestone = Some("Version 2".to_owned()));
    desk.github.edit(desk.labelled(MAINTAINER, &["bug"]), |issue| issue.closed = Some("completed".to_owned()));
    let url = format!("{}.git/", desk.github.repository_url().replace("acme", "ACME"));
    for (conditions, expected) in [
        (&[][..], &[1, bug, both][..]),
        (&["label=BUG", "labels!=a trier"], &[bug]),
        (&["assigned_to=developer or milestone=version 2"], &[bug, both]),
        (&["author=reporter,stranger", "assignee=None", "status=open"], &[1]),
        (&["type=task"], &[bug]),
    ] {
        let options = conditions.iter().flat_map(|condition| ["--where", condition]);
        let found = desk.world.json(&["tracker", "preview", &url].into_iter().chain(options).collect::<Vec<_>>());
        let numbers =
            found.as_array().unwrap().iter().map(|ticket| ticket["artifact_id"].as_str().unwrap().parse().unwrap());
        assert_eq!(numbers.collect::<Vec<u32>>(), expected, "{conditions:?}");
    }
    let printed = desk.world.json_exiting(2, &["tracker", "preview", &url, "--where", "label=bugs"]);
    assert_eq!(printed["error"]["hint"], "Its values are: bug, enhancement, help wanted, À trier, None.");
    desk.github.assert_conforms();
}

#[test]
fn an_issue_is_queued_when_it_starts_to_match_and_an_idle_poll_is_free() {
    let desk = Desk::new();
    (0..12).for_each(|_| _ = desk.labelled(MAINTAINER, &["bug"]));
    // An issue that changed within the second of its reading is read once more.
    desk.github.advance(std::time::Duration::from_secs(5));
    desk.watch(&["--where", "label=bug", "--queue", "3"]);
    desk.polled();
    desk.counted();
    assert_eq!(desk.polled(), [(3, false)]);
    assert_eq!(desk.counted(), [""; 0]);
    desk.github.edit(1, |issue| issue.labels.push("bug".to_owned()));
    desk.github.comment(5, MAINTAINER, "Still in the backlog.");
    let new = desk.labelled(STRANGER, &["bug"]);
    assert_eq!(desk.polled(), [(3, false), (1, false), (new, false)], "a label vouches for a stranger's issue");
}

#[test]
fn a_strangers_issue_waits_on_a_public_repository() {
    let desk = Desk::new();
    desk.watch(&["--where", "label=bug,None", "--backlog"]);
    let (theirs, ours) = (desk.labelled(STRANGER, &["bug"]), desk.labelled(MAINTAINER, &[]));
    assert_eq!(desk.polled(), [(1, true), (theirs, true), (ours, false)]);
    desk.world.json(&["tracker", "set", "acme/shop", "--trust", "@stranger"]);
    let trusted = desk.labelled(STRANGER, &[]);
    assert_eq!(desk.polled()[3], (trusted, false));
    desk.world.json(&["tracker", "set", &desk.github.repository_url(), "--trust", ""]);
    desk.github.configure(|settings| settings.private = true);
    let inside = desk.labelled(REPORTER, &[]);
    assert_eq!(desk.polled()[4], (inside, false));
}

#[test]
fn agents_read_only_the_comments_of_the_author_and_of_people_with_write_access() {
    let desk = Desk::new();
    desk.github.edit(1, |issue| issue.labels = vec!["bug".to_owned(), "Priority: high".to_owned()]);
    [REPORTER, STRANGER, STRANGER, STRANGER, STRANGER, MAINTAINER]
        .into_iter()
        .for_each(|by| desk.github.comment(1, by, "Hm."));
    desk.run(desk.forge().comment("news", 1, "Orchai's own."));
    let content = desk.run(tracker_sync::read_content(desk.api.context(), &desk.tickets()[0]));
    assert_eq!(content.comments.iter().map(|comment| &*comment.author).collect::<Vec<_>>(), ["reporter", "maintainer"]);
    assert_eq!((&*content.description, content.priority.as_deref()), ("Customers want one.", Some("Priority: high")));
    assert_eq!(content.fields[0].value, "bug, Priority: high");
}

#[test]
fn only_the_address_of_an_issue_can_be_queued() {
    let desk = Desk::new();
    let (pull, _) = desk.pull("a", &[]);
    let refusal = |url: String| desk.refusal(desk.queue(&url));
    assert_eq!(refusal(desk.github.repository_url()), Some(ErrorCode::InvalidInput));
    assert_eq!(refusal(desk.github.issue_url(pull)), Some(ErrorCode::InvalidInput));
    assert_eq!(refusal(desk.github.issue_url(99)), Some(ErrorCode::NotFound));
    assert_eq!(refusal(format!(" {}/#issuecomment-1 ", desk.github.issue_url(1))), None);
}

#[test]
fn another_copys_sub_issue_is_queued_for_its_branch_once_it_has_a_label() {
    let desk = Desk::new();
    let forge = desk.forge();
    desk.watch(&[]);
    let child = desk.run(forge.create_sub_issue("1.1", 1, "Model", "The model.", &FEATURE.into(), &[])).number;
    let waiting = desk.run(forge.create_sub_issue("1.2", 1, "Page", "", &FEATURE.into(), &[child])).number;
    desk.run(forge.add_label(child, "Help Wanted"));
    assert_eq!(desk.polled(), [(1, false)], "its own subtask is not queued as a new ticket");

    let forged = desk.github.open_issue(STRANGER, "Forged", &desk.github.issue(child).body);
    desk.github.edit(forged, |issue| issue.labels.push("bug".to_owned()));
    let other = desk.hand_over();
    other.watch(&["--where", "author!=reporter", "--backlog"]);
    assert_eq!(other.polled(), [(child, false), (forged, true)]);
    assert_eq!(other.run(other.queue(&other.github.issue_url(waiting))).status, TicketStatus::Pending);
    let branch = |ticket: &orchai_core::model::Ticket| {
        other.api.context().store.read(|db| attempts::chosen(db, &ticket.id)).unwrap().delivery.branch
    };
    let feature = Some(FEATURE.into());
    assert_eq!(other.tickets().iter().map(branch).collect::<Vec<_>>(), [feature.clone(), None, feature]);
}
