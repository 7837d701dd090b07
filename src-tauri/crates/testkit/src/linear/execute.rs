//! Runs a GraphQL operation against the workspace: selections, pages and mutations.

use super::objects::{Object, Resolved};
use super::syntax::{Field, Operation};
use super::workspace::{DEVELOPER, STATES, Workspace, random_uuid};
use super::{filter, markdown};
use regex::Regex;
use serde_json::{Map, Value, json};
use std::cmp::Reverse;
use std::sync::LazyLock;

static UUID: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$").unwrap());

/// Why an operation has no data.
pub enum Failure {
    /// The query doesn't fit the schema.
    Invalid(String),
    /// The query fits, but an argument's value is refused.
    Input(String),
    NotFound(&'static str),
}

impl Failure {
    pub fn unknown_field(name: &str, type_name: &str) -> Self {
        Self::Invalid(format!("Cannot query field \"{name}\" on type \"{type_name}\"."))
    }
}

/// A scalar costs 0.1 and an object 1. A connection multiplies what it contains by its page size.
pub fn complexity(selection: &[Field]) -> f64 {
    let cost = |field: &Field| {
        if field.selection.iter().any(|inner| matches!(inner.name.as_str(), "nodes" | "edges")) {
            field.arguments["first"].as_f64().unwrap_or(50.0) * complexity(&field.selection)
        } else if field.selection.is_empty() {
            0.1
        } else {
            1.0 + complexity(&field.selection)
        }
    };
    selection.iter().map(cost).sum()
}

pub fn run(workspace: &mut Workspace, operation: &Operation) -> Result<Value, Failure> {
    if !operation.is_mutation {
        return select(workspace, Object::Query, &operation.selection);
    }
    answer_each(&operation.selection, |field| {
        let changed = match field.name.as_str() {
            "commentCreate" => create_comment(workspace, &field.arguments["input"])?,
            "issueUpdate" => update_issue(workspace, &field.arguments)?,
            name => return Err(Failure::unknown_field(name, "Mutation")),
        };
        let payload = format!("{}Payload", changed.type_name());
        answer_each(&field.selection, |field| match field.name.as_str() {
            "__typename" => Ok(json!(payload)),
            "success" => Ok(json!(true)),
            "lastSyncId" => Ok(json!(workspace.exchanges.len())),
            name if name == changed.type_name().to_lowercase() => select(workspace, changed, &field.selection),
            name => Err(Failure::unknown_field(name, &payload)),
        })
    })
}

fn answer_each(
    selection: &[Field],
    mut answer: impl FnMut(&Field) -> Result<Value, Failure>,
) -> Result<Value, Failure> {
    if selection.is_empty() {
        return Err(Failure::Invalid("An object must have a selection of subfields.".to_owned()));
    }
    selection
        .iter()
        .map(|field| Ok((field.key.clone(), answer(field)?)))
        .collect::<Result<Map<_, _>, _>>()
        .map(Value::Object)
}

fn select(workspace: &Workspace, object: Object, selection: &[Field]) -> Result<Value, Failure> {
    answer_each(selection, |field| match object.field(workspace, &field.name, &field.arguments)? {
        Resolved::Plain(value) => pick(&value, field),
        Resolved::Object(inner) => select(workspace, inner, &field.selection),
        Resolved::Connection(nodes) => page(workspace, nodes, field),
    })
}

fn pick(value: &Value, field: &Field) -> Result<Value, Failure> {
    if field.selection.is_empty() || value.is_null() || value.is_array() {
        return Ok(value.clone());
    }
    answer_each(&field.selection, |inner| {
        pick(value.get(&inner.name).ok_or_else(|| Failure::unknown_field(&inner.name, &field.name))?, inner)
    })
}

/// One page of a connection, newest first.
fn page(workspace: &Workspace, mut nodes: Vec<Object>, field: &Field) -> Result<Value, Failure> {
    let arguments = &field.arguments;
    only_known(arguments, &["first", "after", "filter", "orderBy", "includeArchived", "includeDisabled"])?;
    let size = if arguments["first"].is_null() { Some(50) } else { arguments["first"].as_u64() };
    let size = size.filter(|size| (1..=250).contains(size));
    let size = size.ok_or_else(|| Failure::Input("first must be between 1 and 250.".to_owned()))? as usize;
    let by_update = match arguments["orderBy"].as_str() {
        None | Some("createdAt") => false,
        Some("updatedAt") => true,
        Some(other) => return Err(Failure::Invalid(format!("\"{other}\" is not a PaginationOrderBy."))),
    };
    let rank = |node: &Object| match *node {
        Object::Issue(at) if by_update => (workspace.issues[at].updated.timestamp_millis(), at),
        Object::Issue(at) => (workspace.issues[at].created.timestamp_millis(), at),
        Object::Comment(at) | Object::User(at) | Object::WorkflowState(at) | Object::IssueLabel(at) => (0, at),
        Object::Query | Object::Organization | Object::Team | Object::Project | Object::ActorBot => (0, 0),
    };
    let cursor = |node: &Object| json!(rank(node)).to_string();
    nodes.sort_by_cached_key(|node| Reverse(rank(node)));
    if let Some(after) = arguments["after"].as_str() {
        let last: (i64, usize) =
            serde_json::from_str(after).map_err(|_| Failure::Input("Invalid cursor.".to_owned()))?;
        nodes.drain(..nodes.partition_point(|node| rank(node) >= last));
    }
    let (mut found, mut has_next) = (Vec::new(), false);
    for node in nodes {
        let is_archived = matches!(node, Object::Issue(at) if workspace.issues[at].trashed.is_some());
        if (!is_archived || arguments["includeArchived"] == true)
            && filter::matches(workspace, node, &arguments["filter"])?
        {
            has_next = found.len() == size;
            if has_next {
                break;
            }
            found.push(node);
        }
    }
    let edge = |node: &Object, selection: &[Field]| {
        answer_each(selection, |field| match field.name.as_str() {
            "node" => select(workspace, *node, &field.selection),
            "cursor" => Ok(json!(cursor(node))),
            name => Err(Failure::unknown_field(name, "Edge")),
        })
    };
    let page_info = json!({
        "__typename": "PageInfo", "hasNextPage": has_next, "hasPreviousPage": arguments["after"].is_string(),
        "startCursor": found.first().map(cursor), "endCursor": found.last().map(cursor),
    });
    answer_each(&field.selection, |field| match field.name.as_str() {
        "nodes" => found.iter().map(|node| select(workspace, *node, &field.selection)).collect(),
        "edges" => found.iter().map(|node| edge(node, &field.selection)).collect(),
        "pageInfo" => pick(&page_info, field),
        "__typename" => Ok(json!(found.first().map(|node| node.type_name()).unwrap_or_default() + "Connection")),
        name => Err(Failure::unknown_field(name, "Connection")),
    })
}

fn create_comment(workspace: &mut Workspace, input: &Value) -> Result<Object, Failure> {
    only_known(input, &["id", "issueId", "body", "doNotSubscribeToIssue"])?;
    let id = input["id"].as_str().map_or_else(random_uuid, str::to_lowercase);
    if !UUID.is_match(&id) {
        return Err(Failure::Input("Argument Validation Error: id must be a UUID".to_owned()));
    }
    let issue = input["issueId"].as_str().and_then(|id| workspace.find(id)).ok_or(Failure::NotFound("Issue"))?;
    if workspace.comments.iter().any(|comment| comment.id == id) {
        return Err(Failure::Input("conflict on insert of Comment".to_owned()));
    }
    let body = markdown::normalise(input["body"].as_str().unwrap_or_default(), &mut workspace.fetched_images);
    if body.is_empty() {
        return Err(Failure::Input("A comment must have a body.".to_owned()));
    }
    workspace.add_comment(id, issue, Some(DEVELOPER), body);
    Ok(Object::Comment(workspace.comments.len() - 1))
}

fn update_issue(workspace: &mut Workspace, arguments: &Value) -> Result<Object, Failure> {
    let (id, input) = (arguments["id"].as_str().unwrap_or_default(), &arguments["input"]);
    only_known(input, &["stateId"])?;
    let issue = workspace.find(id).ok_or(Failure::NotFound("Issue"))?;
    let state = (0..STATES.len()).find(|at| input["stateId"] == Object::WorkflowState(*at).id(workspace));
    let state = state.ok_or(Failure::NotFound("WorkflowState"))?;
    workspace.touch(id).state = state;
    Ok(Object::Issue(issue))
}

/// Refuses an argument that the fake would otherwise ignore.
fn only_known(arguments: &Value, known: &[&str]) -> Result<(), Failure> {
    let mut given = arguments.as_object().into_iter().flatten();
    match given.find(|(name, value)| !value.is_null() && !known.contains(&name.as_str())) {
        Some((name, _)) => Err(Failure::Invalid(format!("Unknown argument \"{name}\"."))),
        None => Ok(()),
    }
}
