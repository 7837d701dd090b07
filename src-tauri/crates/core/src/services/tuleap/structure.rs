//! A tracker's fields and semantics.

use super::json::{choice, flag, list, text};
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
    Some(TrackerStructure {
        label: text(&tracker["label"]).unwrap_or_default(),
        project_label: text(&tracker["project"]["label"]).unwrap_or_default(),
        statuses: semantics.status.as_ref().map(|field| settable_values(tracker, field)).unwrap_or_default(),
        fields,
        semantics,
    })
}

/// Tuleap shows a tracker's permissions to its administrators only.
pub fn is_administrator(tracker: &Value) -> bool {
    tracker["permissions_for_groups"].is_object()
}

/// Whether a list field may go from one value to another. An empty `from` means no value.
pub fn allows_transition(tracker: &Value, field: &str, from: &str, to: &str) -> bool {
    transitions(tracker, field).is_none_or(|all| all.iter().any(|(start, end)| start == from && end == to))
}

/// The values that an existing ticket can be given. Filters also offer hidden values, which old tickets still hold.
fn settable_values(tracker: &Value, field: &str) -> Vec<Choice> {
    let transitions = transitions(tracker, field);
    let is_reachable = |value: &Choice| {
        transitions.as_ref().is_none_or(|all| all.iter().any(|(start, end)| !start.is_empty() && *end == value.id))
    };
    let named = list(&tracker["fields"]).iter().filter(|found| text(&found["field_id"]).as_deref() == Some(field));
    let visible = named.flat_map(|field| list(&field["values"])).filter(|value| !flag(&value["is_hidden"]));
    visible.filter_map(offered).filter(is_reachable).collect()
}

/// The ids of the values before and after each transition. None if no workflow is enabled on the field.
fn transitions(tracker: &Value, field: &str) -> Option<Vec<(String, String)>> {
    let workflow = &tracker["workflow"];
    let is_enabled = flag(&workflow["is_used"]) && text(&workflow["field_id"]).as_deref() == Some(field);
    let ends = |it: &Value| Some((text(&it["from_id"]).unwrap_or_default(), text(&it["to_id"])?));
    is_enabled.then(|| list(&workflow["transitions"]).iter().filter_map(ends).collect())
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

/// Reads a value that a list offers. Users and groups are inside a wrapper, and artifacts use the inner id, never the
/// wrapper's.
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
