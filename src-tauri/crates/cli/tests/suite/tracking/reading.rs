//! Reading a ticket's fields, comments and attachments.

use super::{Desk, block_on};
use orchai_core::{ErrorCode, poller, tracker_sync};
use orchai_testkit::tuleap::{Comment, File, Ticket};
use serde_json::json;

fn holding(ticket: Ticket, options: &[&str]) -> (Desk, u32) {
    let desk = Desk::new();
    let id = desk.tuleap.add(ticket);
    desk.watch(&[&["--backlog"], options].concat());
    (desk, id)
}

#[test]
fn a_ticket_is_read_with_its_fields_and_comments() {
    let changes_of_fields = vec![Comment::default(); 120];
    let said = |body: &str, private| vec![Comment { private, ..Comment::new(body) }];
    let (desk, id) = holding(
        Ticket {
            format: "html".into(),
            owner: Some("developer".into()),
            severity: Some("Majeure".into()),
            effort: Some(2.5),
            comments: [said("Seen *again*", false), changes_of_fields, said("For the team", true)].concat(),
            modified: "2026-04-13T08:02:41Z".parse().ok(),
            ..Ticket::new("Total is wrong").described("<p>Un <em>&eacute;cart</em> d'un centime</p>")
        },
        &[],
    );
    let comment = |body, private| json!({"author": "Sample Reporter (reporter)", "at": "2026-04-13T08:02:41Z", "body": body, "private": private});
    let expected = json!({
        "title": "Total is wrong", "description": "Un *écart* d'un centime", "url": desk.tuleap.ticket_url(id),
        "status": "Nouveau", "priority": "Majeure",
        "reporter": "Sample Reporter (reporter)", "assignees": ["Sample Developer (developer)"],
        "fields": [{"label": "Assigné à", "value": "Team Maintenance"}, {"label": "Effort", "value": "2.5"}],
        "comments": [comment("Seen *again*", false), comment("For the team", true)], "attachments": [],
    });
    assert_eq!(json!(desk.read(id).unwrap()), expected);
}

#[test]
fn the_user_picks_the_priority_field_and_a_missing_title_is_no_obstacle() {
    let ticket = Ticket { severity: Some("Majeure".into()), tags: vec!["urgent".into()], ..Ticket::default() };
    let (desk, id) = holding(ticket, &["--priority-field", "etiquettes"]);
    let content = desk.read(id).unwrap();
    assert_eq!((&*content.title, content.priority.as_deref()), ("ano #1001", Some("urgent")));
}

#[test]
fn a_300_kb_stack_trace_arrives_whole() {
    let trace: String =
        (0..6000).map(|line| format!("  at Billing.<init>(__total__*.java:{line}) [é & co]\n")).collect();
    assert!(trace.len() > 300_000);
    let (desk, id) = holding(Ticket { format: "text".into(), ..Ticket::new("Crash").described(&trace) }, &[]);
    assert!(desk.read(id).unwrap().description == format!("```text\n{trace}```"));
}

#[test]
fn attachments_get_safe_names_and_bad_ones_are_skipped_with_a_note() {
    let screenshot: Vec<u8> = b"\x89PNG".iter().copied().chain((0..2_500_000u32).map(|at| (at % 251) as u8)).collect();
    let files = vec![
        File::new("Capture d'écran.png", screenshot.clone()),
        File::new("../../$(x)\n.log", "trace"),
        File::new(&format!("{}.txt", "é".repeat(300)), ""),
        File { bytes: None, ..File::new("lost.txt", "") },
        File { claimed_size: Some(5 << 30), ..File::new("dump.bin", "") },
        File { claimed_size: Some(10), ..File::new("liar.bin", vec![0; 21 << 20]) },
    ];
    let (desk, id) = holding(Ticket { files, ..Ticket::new("Crash") }, &[]);
    let attachments = desk.read(id).unwrap().attachments;

    let folder = tracker_sync::attachments_dir(&desk.world.api().context().host, &desk.tickets()[0].id);
    let names = ["100100-Capture_d_ecran.png", "100101-.._..___x__.log", &format!("100102-{}.txt", "e".repeat(76))];
    let saved: Vec<_> = attachments.iter().filter_map(|attachment| attachment.file.clone()).collect();
    assert_eq!(saved, names.map(|name| folder.join(name)));
    assert_eq!(folder.read_dir().unwrap().count(), 3);
    assert!(std::fs::read(&saved[0]).unwrap() == screenshot);
    for (attachment, reason) in attachments[3..].iter().zip(["lost", "too large", "too large"]) {
        assert!(attachment.skipped.as_ref().unwrap().english().contains(reason), "{attachment:?}");
    }

    desk.tuleap.take_requests();
    assert_eq!(desk.read(id).unwrap().attachments, attachments);
    assert!(!desk.tuleap.take_requests().iter().any(|request| request.path.contains("artifact_files/100100")));
}

#[test]
fn a_ticket_is_queued_by_its_address_once_whatever_the_filter_says() {
    let desk = Desk::new();
    let tracker = desk.watch(&["--where", "status=Nouveau", "--trust", "developer"]);
    let id = desk.tuleap.add(Ticket::new("Closed too soon").with_status("Rejeté"));
    let api = desk.world.api();
    let project = &api.list_projects().unwrap()[0].id;
    let queue = |url: String| {
        block_on(poller::queue_url(api.context(), project, &url, |_, _| Ok(()))).map_err(|error| error.code)
    };

    assert_eq!(queue(desk.tuleap.ticket_url(id)), queue(format!(" {}#followup_3 ", desk.tuleap.ticket_url(id))));
    let summary = |ticket| json!(ticket);
    let [ticket] = &desk.tickets().into_iter().map(summary).collect::<Vec<_>>()[..] else { panic!("not one ticket") };
    assert_eq!(
        [&ticket["status"], &ticket["by_hand"], &ticket["tracker_id"]],
        [&json!("Pending"), &json!(true), &tracker["id"]]
    );
    assert_eq!(queue(desk.tuleap.ticket_url(7)), Err(ErrorCode::NotFound));
    assert_eq!(queue(desk.tuleap.tracker_url()), Err(ErrorCode::InvalidInput));
}
