//! Linear's filters. A filter names the fields of an object, so one rule serves every type.

use super::execute::Failure;
use super::objects::{Object, Resolved};
use super::workspace::Workspace;
use chrono::{DateTime, TimeDelta, Utc};
use regex::Regex;
use serde_json::Value;
use std::cmp::Ordering;
use std::sync::LazyLock;

static DURATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^-P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$").unwrap());

pub fn matches(workspace: &Workspace, object: Object, filter: &Value) -> Result<bool, Failure> {
    every(filter, |name, condition| match name {
        "and" | "or" => combined(name, condition, |part| matches(workspace, object, part)),
        "null" => Ok(*condition == false),
        _ => match object.field(workspace, name, &Value::Null)? {
            Resolved::Object(inner) => matches(workspace, inner, condition),
            Resolved::Connection(nodes) => collection_matches(workspace, &nodes, condition),
            Resolved::Plain(value) => value_matches(&value, condition),
        },
    })
}

fn collection_matches(workspace: &Workspace, nodes: &[Object], filter: &Value) -> Result<bool, Failure> {
    let count = |filter| nodes.iter().map(|node| matches(workspace, *node, filter).map(usize::from)).sum();
    let count: &dyn Fn(_) -> Result<usize, Failure> = &count;
    if let Some(condition) = filter.get("every") {
        return Ok(count(condition)? == nodes.len());
    }
    Ok(count(filter.get("some").unwrap_or(filter))? > 0)
}

fn value_matches(value: &Value, comparator: &Value) -> Result<bool, Failure> {
    let lowercase = |value: &Value| value.as_str().unwrap_or_default().to_lowercase();
    every(comparator, |operator, operand| {
        let is_listed =
            || operand.as_array().into_iter().flatten().any(|item| order(value, item) == Some(Ordering::Equal));
        let ordered = || order(value, operand).ok_or_else(|| Failure::Input(format!("Invalid value {operand}.")));
        Ok(match operator {
            "null" => *operand == value.is_null(),
            "or" => combined(operator, operand, |part| value_matches(value, part))?,
            _ if value.is_null() => false,
            "eq" => ordered()?.is_eq(),
            "neq" => ordered()?.is_ne(),
            "gt" => ordered()?.is_gt(),
            "gte" => ordered()?.is_ge(),
            "lt" => ordered()?.is_lt(),
            "lte" => ordered()?.is_le(),
            "in" => is_listed(),
            "nin" => !is_listed(),
            "eqIgnoreCase" => lowercase(value) == lowercase(operand),
            "containsIgnoreCase" => lowercase(value).contains(&lowercase(operand)),
            "contains" => value.as_str().zip(operand.as_str()).is_some_and(|(text, part)| text.contains(part)),
            _ => return Err(Failure::unknown_field(operator, "Comparator")),
        })
    })
}

/// None if the two are not of the same kind.
fn order(value: &Value, operand: &Value) -> Option<Ordering> {
    match (value, operand) {
        (Value::String(value), Value::String(operand)) => match DateTime::parse_from_rfc3339(value) {
            Ok(time) => Some(time.to_utc().cmp(&time_of(operand)?)),
            Err(_) => Some(value.cmp(operand)),
        },
        (Value::Bool(value), Value::Bool(operand)) => Some(value.cmp(operand)),
        _ => value.as_f64()?.partial_cmp(&operand.as_f64()?),
    }
}

/// Reads a time, or an ISO 8601 duration before now such as `-PT15M`.
fn time_of(text: &str) -> Option<DateTime<Utc>> {
    if let Ok(time) = DateTime::parse_from_rfc3339(text) {
        return Some(time.to_utc());
    }
    let parts = DURATION.captures(text)?;
    let seconds = parts.iter().skip(1).zip([604_800, 86_400, 3600, 60, 1]);
    let seconds = seconds.filter_map(|(amount, unit)| Some(i64::from(amount?.as_str().parse::<u32>().ok()?) * unit));
    Utc::now().checked_sub_signed(TimeDelta::try_seconds(seconds.sum())?)
}

fn every(filter: &Value, holds: impl Fn(&str, &Value) -> Result<bool, Failure>) -> Result<bool, Failure> {
    if !filter.is_object() && !filter.is_null() {
        return Err(Failure::Invalid(format!("Expected a filter, found {filter}.")));
    }
    for (name, condition) in filter.as_object().into_iter().flatten() {
        if !holds(name, condition)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn combined(operator: &str, parts: &Value, holds: impl Fn(&Value) -> Result<bool, Failure>) -> Result<bool, Failure> {
    let results: Vec<_> = parts.as_array().into_iter().flatten().map(holds).collect::<Result<_, _>>()?;
    Ok(if operator == "or" { results.contains(&true) } else { !results.contains(&false) })
}
