//! The shape of each role's verdict, and reading one from an answer.

use crate::model::{Role, Verdict, fold};
use regex::Regex;
use serde_json::{Value, json};
use std::sync::LazyLock;

/// No verdict is fine for some roles. An error says what is wrong.
pub type Reading = Result<Option<Verdict>, String>;

static OPENING_FENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(```+|~~~+) *json[ \t\r]*\n").expect("the pattern is valid"));

/// A `strict` schema demands every field and allows no other, as OpenAI's API wants.
pub fn schema(role: Role, strict: bool) -> Option<Value> {
    let object = |properties: Value, needed: &[&str]| {
        let all: Vec<_> = properties.as_object().into_iter().flat_map(|properties| properties.keys()).collect();
        let required = if strict { json!(all) } else { json!(needed) };
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": !strict})
    };
    let text = json!({"type": "string"});
    let report = json!({"type": "string", "description": "Your whole report, in Markdown. Always give it."});
    let one_of = |words: &[&str]| json!({"type": "string", "enum": words});
    let list = |items: &Value| json!({"type": "array", "items": items});
    let subtask = json!({"title": text, "body": text, "depends_on": list(&json!({"type": "integer"}))});
    let subtasks = list(&object(subtask, &["title", "body"]));
    Some(match role {
        Role::Resolver => return None,
        Role::Planner => {
            let kind = one_of(&["feature", "bug", "task", "wont_fix"]);
            object(json!({"report": report, "kind": kind, "summary": text, "subtasks": subtasks}), &["kind", "summary"])
        }
        Role::Integrator => object(json!({"report": report, "summary": text, "subtasks": subtasks}), &["summary"]),
        Role::Analyst => {
            let verdict = one_of(&["fix", "no_change", "need_info", "too_big"]);
            object(json!({"report": report, "verdict": verdict, "summary": text}), &["verdict", "summary"])
        }
        Role::Developer => object(json!({"report": report, "summary": text, "tests": list(&text)}), &["summary"]),
        Role::Reviewer => {
            let comment = json!({"path": text, "line": {"type": ["integer", "null"]}, "body": text});
            let comments = list(&object(comment, &["path", "body"]));
            let verdict = one_of(&["approve", "request_changes"]);
            let properties = json!({"report": report, "verdict": verdict, "summary": text, "comments": comments});
            object(properties, &["verdict", "summary"])
        }
    })
}

pub fn has_block(text: &str) -> bool {
    OPENING_FENCE.is_match(text)
}

/// Splits an answer into its report and the verdict in its last fenced `json` block.
pub fn from_text(role: Role, text: &str) -> (String, Reading) {
    let whole = || text.trim().to_owned();
    let Some(fence) = OPENING_FENCE.find_iter(text).last() else {
        let required = !role.writes();
        return (whole(), if required { Err("there is none in the answer".to_owned()) } else { Ok(None) });
    };
    let block = &text[fence.end()..];
    let mut values = serde_json::Deserializer::from_str(block).into_iter::<Value>();
    let value = values.next().unwrap_or(Ok(Value::Null));
    // A role that needs no verdict may well quote some other JSON in its report.
    let meant = block.contains("\"summary\"") || block.contains("\"tests\"");
    if role == Role::Resolver || (role == Role::Developer && !meant) {
        return (whole(), Ok(None));
    }
    let after = block[values.byte_offset()..].trim_start().trim_start_matches(['`', '~']);
    let around = format!("{}\n\n{}", text[..fence.start()].trim_end(), after.trim_start());
    match value.map(|value| from_value(role, value, &around)) {
        Ok((report, Ok(verdict))) => (report, Ok(verdict)),
        Ok((_, fault)) => (whole(), fault),
        Err(cause) => (whole(), Err(format!("its block is not valid JSON ({cause})"))),
    }
}

/// Reads a structured answer. `prose` is the report if the answer holds none.
pub fn from_value(role: Role, mut value: Value, prose: &str) -> (String, Reading) {
    let candidates = [value["report"].as_str(), Some(prose), value["summary"].as_str()];
    let report = candidates.into_iter().flatten().map(str::trim).find(|text| !text.is_empty());
    let report = report.unwrap_or_default().to_owned();
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|_, field| !field.is_null());
        for key in ["verdict", "kind"] {
            if let Some(Value::String(word)) = fields.get_mut(key) {
                *word = fold(word).replace([' ', '-'], "_").replace('\'', "").replace("wontfix", "wont_fix");
            }
        }
    }
    let verdict = match role {
        Role::Resolver => return (report, Ok(None)),
        Role::Analyst => serde_json::from_value(value).map(Verdict::Analyst),
        Role::Developer => serde_json::from_value(value).map(Verdict::Developer),
        Role::Reviewer => serde_json::from_value(value).map(Verdict::Reviewer),
        Role::Planner => serde_json::from_value(value).map(Verdict::Planner),
        Role::Integrator => serde_json::from_value(value).map(Verdict::Integrator),
    };
    (
        report,
        verdict.map(Some).map_err(|cause| format!("it has the wrong shape ({cause:.300})", cause = cause.to_string())),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Analysis, AnalystVerdict};

    fn analysis(verdict: AnalystVerdict, summary: &str) -> Reading {
        Ok(Some(Verdict::Analyst(Analysis { verdict, summary: summary.to_owned() })))
    }

    #[test]
    fn the_last_block_is_the_verdict_and_leaves_the_report() {
        let quoted = "The ticket says:\n```json\n{\"verdict\": \"fix\", \"summary\": \"quoted\"}\n```";
        let text =
            format!("{quoted}\r\n```JSON \r\n{{\"verdict\": \" No Change\", \"summary\": \"a ``` b\"}}\r\n```\nBye");
        let expected = (format!("{quoted}\n\nBye"), analysis(AnalystVerdict::NoChange, "a ``` b"));
        assert_eq!(from_text(Role::Analyst, &text), expected);
    }

    #[test]
    fn a_broken_last_block_is_not_replaced_by_an_earlier_one() {
        for last in ["{\"verdict\": \"fix\"", "{\"verdict\": \"maybe\", \"summary\": \"\"}", "[]", ""] {
            let text = format!("```json\n{{\"verdict\": \"fix\", \"summary\": \"\"}}\n```\n```json\n{last}\n```");
            let (report, verdict) = from_text(Role::Analyst, &text);
            assert_eq!((report, verdict.is_err()), (text, true));
        }
    }

    #[test]
    fn a_developer_may_quote_json_and_give_no_verdict() {
        let text = "I set:\n```json\n{ \"strict\": true, … }\n```";
        assert_eq!(from_text(Role::Developer, text), (text.to_owned(), Ok(None)));
    }
}
