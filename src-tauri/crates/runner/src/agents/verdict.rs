//! The shape of each role's verdict, and reading one from an answer.

use crate::message::{Message, msg};
use crate::model::{Analysis, Assessment, Development, Integration, Plan, Role, Verdict, fold};
use crate::model::{ChallengerReport, ReproducerReport};
use regex::Regex;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;
use std::sync::LazyLock;

/// The result of reading a verdict. Some roles may give none. An error says what is wrong.
pub type Reading = Result<Option<Verdict>, Message>;

static OPENING_FENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(```+|~~~+) *json[ \t\r]*\n").expect("the pattern is valid"));

/// A structured answer: the report, then the fields of the role's verdict.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct StructuredAnswer<V> {
    /// Your whole report, in Markdown. Always give it.
    #[serde(default)]
    report: String,
    #[serde(flatten)]
    verdict: V,
}

/// The JSON schema of the role's structured answer. A `strict` one requires every field and allows no other, as
/// OpenAI's API wants.
pub fn schema(role: Role, strict: bool) -> Option<Value> {
    Some(match role {
        Role::Resolver | Role::Explainer => return None,
        Role::Planner => schema_of::<Plan>(strict),
        Role::Integrator => schema_of::<Integration>(strict),
        Role::Analyst => schema_of::<Analysis>(strict),
        Role::Developer => schema_of::<Development>(strict),
        Role::Reproducer => schema_of::<ReproducerReport>(strict),
        Role::Challenger => schema_of::<ChallengerReport>(strict),
        Role::Reviewer => schema_of::<Assessment>(strict),
    })
}

fn schema_of<V: JsonSchema>(strict: bool) -> Value {
    let restrict = move |schema: &mut Schema| {
        // OpenAI's API refuses these keywords.
        for keyword in ["default", "format", "title"] {
            schema.remove(keyword);
        }
        let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return };
        if strict {
            schema.insert("required".into(), properties.keys().cloned().collect());
        }
        schema.insert("additionalProperties".into(), (!strict).into());
    };
    let mut settings = SchemaSettings::draft07().with_transform(RecursiveTransform(restrict));
    (settings.inline_subschemas, settings.meta_schema) = (true, None);
    let mut schema = settings.into_generator().into_root_schema_for::<StructuredAnswer<V>>();
    schema.remove("description");
    schema.to_value()
}

pub fn has_block(text: &str) -> bool {
    OPENING_FENCE.is_match(text)
}

/// Splits an answer into its report and the verdict in its last fenced `json` block.
pub fn from_text(role: Role, text: &str) -> (String, Reading) {
    let whole = || text.trim().to_owned();
    if matches!(role, Role::Resolver | Role::Explainer) {
        return (whole(), Ok(None));
    }
    let Some(fence) = OPENING_FENCE.find_iter(text).last() else {
        let required = !role.writes() || role == Role::Reproducer;
        return (whole(), if required { Err(msg!("verdict-missing")) } else { Ok(None) });
    };
    let block = &text[fence.end()..];
    let mut values = serde_json::Deserializer::from_str(block).into_iter::<Value>();
    let value = values.next().unwrap_or(Ok(Value::Null));
    // The developer needs no verdict, and may quote some other JSON in its report.
    let meant = block.contains("\"summary\"") || block.contains("\"tests\"");
    if role == Role::Developer && !meant {
        return (whole(), Ok(None));
    }
    let after = block[values.byte_offset()..].trim_start().trim_start_matches(['`', '~']);
    let around = format!("{}\n\n{}", text[..fence.start()].trim_end(), after.trim_start());
    match value.map(|value| from_value(role, value, &around)) {
        Ok((report, Ok(verdict))) => (report, Ok(verdict)),
        Ok((_, fault)) => (whole(), fault),
        Err(cause) => (whole(), Err(msg!("verdict-not-json", cause = cause.to_string()))),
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
        Role::Resolver | Role::Explainer => return (report, Ok(None)),
        Role::Analyst => serde_json::from_value(value).map(Verdict::Analyst),
        Role::Developer => serde_json::from_value(value).map(Verdict::Developer),
        Role::Reproducer => serde_json::from_value(value).map(Verdict::Reproducer),
        Role::Challenger => serde_json::from_value(value).map(Verdict::Challenger),
        Role::Reviewer => serde_json::from_value(value).map(Verdict::Reviewer),
        Role::Planner => serde_json::from_value(value).map(Verdict::Planner),
        Role::Integrator => serde_json::from_value(value).map(Verdict::Integrator),
    };
    (
        report,
        verdict.map(Some).map_err(|cause| msg!("verdict-wrong-shape", cause = format!("{:.300}", cause.to_string()))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::AnalystVerdict;
    use serde_json::json;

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
    fn a_strict_schema_requires_every_field_at_every_level() {
        let schema = schema(Role::Planner, true).unwrap();
        let subtask = &schema["properties"]["subtasks"]["items"];
        for (object, fields) in [(&schema, 4), (subtask, 3)] {
            assert_eq!(object["required"].as_array().unwrap().len(), fields);
            assert_eq!(object["additionalProperties"], false);
        }
        assert_eq!(schema["properties"]["kind"]["enum"], json!(["feature", "bug", "task", "wont_fix"]));
    }

    #[test]
    fn a_lenient_schema_requires_only_what_has_no_default() {
        assert_eq!(schema(Role::Reviewer, false).unwrap()["required"], json!(["verdict", "summary"]));
    }

    #[test]
    fn a_developer_may_quote_json_and_give_no_verdict() {
        let text = "I set:\n```json\n{ \"strict\": true, … }\n```";
        assert_eq!(from_text(Role::Developer, text), (text.to_owned(), Ok(None)));
    }
}
