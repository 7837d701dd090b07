//! Responses recorded from a real Tuleap, on a tracker with nearly every type of field.

use super::Desk;
use orchai_testkit::tuleap::recording_folder;
use std::collections::BTreeMap;

fn recorded() -> (Desk, String) {
    let desk = Desk::new();
    let url = desk.tuleap.serve_recording(&recording_folder()).unwrap();
    (desk, url)
}

#[test]
#[ignore = "needs the recording of a real Tuleap"]
fn every_type_of_field_in_the_recording_is_read() {
    let (desk, url) = recorded();
    desk.world.json(&["tracker", "add", &url, "--where", "status=a,b,c,none", "--backlog"]);
    assert_eq!(desk.queued(), [211, 212, 213, 215, 216, 217, 218, 219, 220, 221]);
    for id in desk.queued() {
        assert!(!format!("{:?}", desk.read(id).unwrap()).contains("Anonymous user"));
    }

    let full = desk.read(211).unwrap();
    assert!(full.description.starts_with("Lorem ipsum") && !full.description.contains("<p>"));
    assert_eq!((full.attachments.len(), full.assignees.is_empty()), (1, false));
    let fields: BTreeMap<_, _> = full.fields.iter().map(|field| (&*field.label, &*field.value)).collect();
    for (label, start) in [
        ("int_field", "12"),
        ("float_field", "2.56"),
        ("computed", "0"),
        ("date_field", "2026-02-03"),
        ("submitted_on", "2025-01-20"),
        ("string_field_2", "**extemporizing**"),
        ("text_field_2", "# **Hello _World!_**"),
        ("static_radio", "e"),
        ("static_multiselect", "g"),
        ("static_checkbox", "j, l"),
        ("static_openlist", "1"),
        ("user_select", "Fred Bob (fred)"),
        ("user_openlist", "john@example.com, Fred Bob (fred)"),
        ("user_group_radio", "Project administrators"),
        ("user_group_openlist", "Project members"),
        ("Artifact links", "#9, #33"),
        ("cross_references", "test_1 #33, task #318"),
        ("step_definition", "Step 1:\nDo something\n\nExpected:\nIt should work"),
    ] {
        assert!(fields.get(label).is_some_and(|value| value.starts_with(start)), "{label}: {:?}", fields.get(label));
    }
}

#[test]
#[ignore = "needs the recording of a real Tuleap"]
fn filters_work_on_every_binding_of_the_recording() {
    let (desk, url) = recorded();
    assert_eq!(desk.preview(&url, &[]), [212, 215, 216, 217, 218]);
    for condition in [
        "static_checkbox=l",
        "static_openlist=1",
        "user_radio=alice",
        "user_openlist=john@example.com",
        "assigned_to=admin",
        "submitted_by=fred",
        "user_group_radio=Project administrators",
        "user_group_openlist=Project members",
        "string_field=hello world!",
        "float_field=2.56",
    ] {
        let finds = |condition: &str| desk.preview(&url, &["status=none", condition]).contains(&211);
        assert_eq!((finds(condition), finds(&condition.replace('=', "!="))), (true, false), "{condition}");
    }
}
