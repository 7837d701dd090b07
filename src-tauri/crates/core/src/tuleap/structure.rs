//! A tracker's fields and semantics.

use super::json::{choice, list, text};
use crate::model::{Choice, FieldKind, Semantics, TrackerField, TrackerStructure, fold};
use serde_json::Value;

pub fn read(tracker: &Value) -> Option<TrackerStructure> {
    let all = tracker["fields"].as_array()?;
    let mut fields: Vec<_> = all.iter().filter_map(field).collect();
    fields.sort_by_cached_key(|field| fold(&field.label));
    let semantic = |name: &str| text(&tracker["semantics"][name]["field_id"]);
    let semantics = Semantics {
        title: semantic("title"),
        description: semantic("description"),
        status: semantic("status"),
        open_statuses: list(&tracker["semantics"]["status"]["value_ids"]).iter().filter_map(text).collect(),
        assignee: semantic("contributor"),
        last_update: all.iter().find(|field| field["type"] == "lud").and_then(|field| text(&field["field_id"])),
        priority: likely_priority(&fields),
    };
    let status = fields.iter().find(|field| Some(&field.id) == semantics.status.as_ref());
    Some(TrackerStructure {
        label: text(&tracker["label"]).unwrap_or_default(),
        project_label: text(&tracker["project"]["label"]).unwrap_or_default(),
        statuses: status.map(|field| field.choices.clone()).unwrap_or_default(),
        fields,
        semantics,
    })
}

fn field(field: &Value) -> Option<TrackerField> {
    let kind = match (field["type"].as_str()?, field["bindings"]["type"].as_str()) {
        ("subby" | "luby", _) | ("sb" | "rb" | "msb" | "cb" | "tbl", Some("users")) => FieldKind::Users,
        ("sb" | "rb" | "msb" | "cb" | "tbl", Some("ugroups")) => FieldKind::Groups,
        ("sb" | "rb" | "msb" | "cb" | "tbl", _) => FieldKind::List,
        ("string" | "text", _) => FieldKind::Text,
        ("int" | "float" | "computed" | "aid" | "atid" | "priority", _) => FieldKind::Number,
        _ => return None,
    };
    let name = text(&field["name"])?;
    Some(TrackerField {
        id: text(&field["field_id"])?,
        label: text(&field["label"]).unwrap_or_else(|| name.clone()),
        name,
        kind,
        choices: list(&field["values"]).iter().filter_map(offered).collect(),
    })
}

/// Users and groups come wrapped, and artifacts carry the inner id, never the wrapper's.
fn offered(value: &Value) -> Option<Choice> {
    choice([&value["ugroup_reference"], &value["user_reference"], value].into_iter().find(|inner| inner.is_object())?)
}

/// The field type named `priority` is a rank in the backlog, so only lists are considered.
fn likely_priority(fields: &[TrackerField]) -> Option<String> {
    ["priorit", "severit", "criticit", "gravit", "urgen"].into_iter().find_map(|stem| {
        let is_named = |field: &&TrackerField| fold(&field.name).contains(stem) || fold(&field.label).contains(stem);
        fields.iter().filter(|field| field.kind == FieldKind::List).find(is_named).map(|field| field.id.clone())
    })
}
