//! The sample tracker, in the shapes that Tuleap gives.

use super::{Comment, TRACKER, Ticket};
use chrono::{DateTime, FixedOffset, SecondsFormat, Utc};
use serde_json::{Value, json};
use std::collections::HashMap;

pub const PROJECT: u32 = 101;
/// An attachment's id is its ticket's times this, plus its place there.
pub const FILES_PER_TICKET: u32 = 100;

/// Id, short name, label, type and binding.
const FIELDS: [(u32, &str, &str, &str, Option<&str>); 15] = [
    (500, "details_box", "Détails", "fieldset", None),
    (501, "resume", "Résumé", "string", None),
    (502, "details", "Description", "text", None),
    (503, "etat", "Statut", "sb", Some("static")),
    (504, "owner", "Responsable", "sb", Some("users")),
    (505, "assigned_to", "Assigné à", "msb", Some("ugroups")),
    (506, "maj", "Dernière modification", "lud", None),
    (507, "severite", "Sévérité", "rb", Some("static")),
    (508, "tags", "Étiquettes", "tbl", Some("static")),
    (509, "version", "Version", "string", None),
    (510, "effort", "Effort", "float", None),
    (511, "attachments", "Pièces jointes", "file", None),
    (512, "rank", "Rang", "priority", None),
    (513, "chart", "Courbe", "a_plugin_type", None),
    (514, "references", "Références", "cross", None),
];
pub const STATUSES: [(u32, &str); 5] =
    [(9001, "Nouveau"), (9002, "A traiter"), (9003, "En cours"), (9004, "Résolu"), (9005, "Rejeté")];
const OPEN: [u32; 3] = [9001, 9002, 9003];
const SEVERITIES: [(u32, &str); 3] = [(9011, "Mineure"), (9012, "Majeure"), (9013, "Critique")];
const GROUPS: [(&str, &str); 3] = [("214", "Team Maintenance"), ("215", "Team Produit"), ("101_3", "Project members")];
pub const USERS: [(u32, &str, &str); 4] = [
    (117, "developer", "Sample Developer"),
    (118, "reporter", "Sample Reporter"),
    (119, "visitor", "Sample Visitor"),
    (120, "impostor", "reporter"),
];

/// The logins of the project's members.
pub const MEMBERS: [&str; 2] = ["developer", "reporter"];

/// What an administrator has changed in the tracker.
#[derive(Default)]
pub struct Sample {
    pub renamed: HashMap<String, String>,
    pub removed: Vec<String>,
    /// The labels of the values that are no longer offered.
    pub hidden: Vec<&'static str>,
    /// The transitions of the status, by label. With none, the workflow is not in use.
    pub transitions: Vec<(&'static str, &'static str)>,
    pub transitions_need_comment: bool,
    /// Orchai's account administers the tracker.
    pub administrator: bool,
    /// How many users a search by text finds before the real ones.
    pub namesakes: u32,
}

impl Sample {
    pub fn structure(&self) -> Value {
        let field = |(id, name, label, kind, binding)| {
            json!({
                "field_id": id, "name": name, "label": label, "type": kind, "required": false, "permissions": ["read"],
                "bindings": {"type": binding, "list": []}, "default_value": null, "values": self.offered(name),
            })
        };
        let id = |label| self.listed(&STATUSES, label)["id"].take();
        let transitions: Vec<_> =
            self.transitions.iter().map(|(from, to)| json!({"from_id": id(from), "to_id": id(to)})).collect();
        json!({
            "workflow": {"field_id": 503, "is_used": if transitions.is_empty() { "0" } else { "1" }, "transitions": transitions},
            "permissions_for_groups": self.administrator.then(|| json!({"can_admin": []})),
            "id": TRACKER, "label": "Anomalies", "item_name": "ano", "project": project(), "parent": null,
            "fields": self.fields().map(field).collect::<Vec<_>>(),
            "semantics": {
                "title": {"field_id": 501}, "description": {"field_id": "502"}, "contributor": {"field_id": 504},
                "status": {"field_id": 503, "value_ids": OPEN},
            },
        })
    }

    pub fn artifact(&self, id: u32, ticket: &Ticket, with_values: bool) -> Value {
        let status = ticket.status.as_ref().map(|status| self.listed(&STATUSES, status));
        let entry = |(field_id, name, label, kind, _)| {
            let mut entry = self.held(id, ticket, name)?;
            (entry["field_id"], entry["label"], entry["type"]) = (json!(field_id), json!(label), json!(kind));
            Some(entry)
        };
        let reporter = user(&ticket.reporter);
        json!({
            "id": id, "uri": format!("artifacts/{id}"), "xref": format!("ano #{id}"),
            "html_url": format!("/plugins/tracker/?aid={id}"),
            "tracker": {"id": TRACKER, "label": "Anomalies"}, "project": project(),
            "submitted_by": reporter["id"], "submitted_by_user": reporter, "submitted_on": date(ticket.modified),
            "last_modified_date": date(ticket.modified), "title": ticket.title,
            "status": status.as_ref().map_or(json!(""), |status| status["label"].clone()),
            "is_open": status.is_some_and(|status| OPEN.iter().any(|&open| status["id"] == open)),
            "assignees": ticket.owner.iter().map(|login| user(login)).collect::<Vec<_>>(),
            "values": with_values.then(|| self.fields().filter_map(entry).collect::<Vec<_>>()), "values_by_field": null,
        })
    }

    fn fields(&self) -> impl Iterator<Item = (u32, &'static str, &'static str, &'static str, Option<&'static str>)> {
        FIELDS.into_iter().filter(|field| !self.removed.iter().any(|name| name == field.1))
    }

    fn offered(&self, field: &str) -> Value {
        let all = |list: &[(u32, &str)]| list.iter().map(|(_, label)| self.listed(list, label)).collect();
        let wrapped = |(&(_, label), id): (&(&str, &str), u32)| {
            let group = group(label);
            json!({"id": id, "label": group["key"], "ugroup_reference": group})
        };
        match field {
            "etat" => all(&STATUSES),
            "severite" => all(&SEVERITIES),
            "assigned_to" => GROUPS.iter().zip(77..).map(wrapped).collect(),
            "tags" => json!([tag("facturation"), tag("urgent")]),
            // A list bound to all registered users offers none.
            "owner" => json!([]),
            _ => Value::Null,
        }
    }

    /// None for a field that never had a value.
    fn held(&self, id: u32, ticket: &Ticket, field: &str) -> Option<Value> {
        let list = |values: Vec<Value>| {
            let ids: Vec<_> = values.iter().map(|value| value["id"].clone()).collect();
            json!({"values": values, "bind_value_ids": ids})
        };
        let file = |(file, place): (&super::File, u32)| {
            let size = file.claimed_size.or(file.bytes.as_ref().map(Vec::len)).unwrap_or(1);
            json!({"id": id * FILES_PER_TICKET + place, "name": file.name, "size": size, "type": "text/plain"})
        };
        Some(match field {
            "resume" => json!({"value": ticket.title.as_ref()?}),
            "details" => text("value", &ticket.description, &ticket.format),
            "etat" => list(ticket.status.iter().map(|status| self.listed(&STATUSES, status)).collect()),
            "severite" => list(vec![self.listed(&SEVERITIES, ticket.severity.as_ref()?)]),
            "assigned_to" => list(ticket.assigned_to.iter().map(|label| group(label)).collect()),
            "owner" => match &ticket.owner {
                Some(login) => list(vec![user(login)]),
                None => json!({"values": [anonymous()], "bind_value_ids": [100]}),
            },
            "maj" => json!({"value": date(ticket.modified)}),
            "tags" => {
                let objects: Vec<_> = ticket.tags.iter().map(|label| tag(label)).collect();
                json!({"bind_type": "static", "bind_value_objects": objects, "bind_value_ids": ticket.tags})
            }
            "version" => json!({"value": ticket.version.as_ref()?}),
            "effort" => json!({"value": ticket.effort}),
            "attachments" => json!({"file_descriptions": ticket.files.iter().zip(0..).map(file).collect::<Vec<_>>()}),
            "references" => json!({"value": ticket.references.iter().map(|it| json!({"ref": it})).collect::<Vec<_>>()}),
            "rank" => json!({"value": id}),
            "chart" => json!({"value": {"points": [[1, 2], null]}}),
            _ => return None,
        })
    }

    fn listed(&self, list: &[(u32, &str)], label: &str) -> Value {
        let (id, _) = list.iter().find(|value| value.1 == label).expect("the sample tracker has that value");
        json!({"id": id, "label": self.renamed.get(label).map_or(label, String::as_str), "is_hidden": self.hidden.contains(&label)})
    }
}

pub fn project() -> Value {
    json!({"id": PROJECT, "uri": format!("projects/{PROJECT}"), "label": "Billing", "shortname": "billing"})
}

pub fn user(login: &str) -> Value {
    let (id, _, name) = USERS.iter().find(|user| user.1 == login).expect("the site has that user");
    json!({
        "id": id, "uri": format!("users/{id}"), "username": login, "real_name": name,
        "display_name": format!("{name} ({login})"), "is_anonymous": false, "email": format!("{login}@example.test"),
    })
}

pub fn anonymous() -> Value {
    json!({"id": null, "username": null, "real_name": null, "display_name": "Anonymous user", "is_anonymous": true})
}

pub fn changeset(ticket: &Ticket, comment: &Comment) -> Value {
    let mut last_comment = text("body", &comment.body, "commonmark");
    last_comment["ugroups"] = json!((comment.private && !comment.has_no_group).then(|| [group("Team Maintenance")]));
    json!({
        "submitted_by_details": user(comment.author.as_ref().unwrap_or(&ticket.reporter)),
        "submitted_on": date(comment.at), "values": [],
        "last_comment": last_comment,
    })
}

fn group(label: &str) -> Value {
    let (id, _) = GROUPS.iter().find(|group| group.1 == label).expect("the project has that group");
    let key = if id.contains('_') { "ugroup_project_members_name_key" } else { label };
    json!({"id": id, "uri": format!("user_groups/{id}"), "label": label, "key": key})
}

fn tag(label: &str) -> Value {
    json!({"id": if label == "facturation" { json!(9021) } else { json!("o31") }, "label": label})
}

/// Markdown is served as HTML, with its source under another key.
fn text(key: &str, body: &str, format: &str) -> Value {
    match format {
        "commonmark" => {
            json!({key: format!("<p>{}</p>", body.replace('<', "&lt;")), "format": "html", "commonmark": body})
        }
        _ => json!({key: body, "format": format}),
    }
}

/// To the second, in the server's zone.
pub fn date(time: Option<DateTime<Utc>>) -> Option<String> {
    Some(time?.with_timezone(&FixedOffset::east_opt(2 * 3600)?).to_rfc3339_opts(SecondsFormat::Secs, false))
}
