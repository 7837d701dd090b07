//! Conditions as they are typed: `FIELD=A,B`, `FIELD!=A,B`, and several joined by ` or `. Double quotes protect a name
//! or a value that contains a comma or an equals sign.

use super::{Choice, FieldKind, Filter, FilterOp, TrackerField, TrackerStructure};
use crate::error::{Error, Result};
use crate::message::{Message, msg};
use crate::model::fold;
use crate::model::name_up_to;
use crate::model::one_line;

/// A condition whose names are not yet tied to a tracker's ids.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TypedCondition {
    pub field: String,
    excludes: bool,
    pub values: Vec<String>,
}

impl TypedCondition {
    /// The conditions of one OR group.
    pub fn parse_group(text: &str) -> Result<Vec<Self>> {
        let text = one_line(text);
        let mut conditions: Vec<String> = Vec::new();
        for piece in split_unquoted(&text, " or ") {
            match conditions.last_mut() {
                // No condition starts here, so this "or" is a word in a value.
                Some(last) if split_unquoted(piece, "=").len() == 1 => *last = format!("{last} or {piece}"),
                _ => conditions.push(piece.to_owned()),
            }
        }
        conditions.iter().map(|condition| Self::parse(condition)).collect()
    }

    fn parse(text: &str) -> Result<Self> {
        let malformed = || Error::invalid(msg!("condition-unreadable", text), msg!("condition-unreadable-hint"));
        let [field, values] = split_unquoted(text, "=")[..] else { return Err(malformed()) };
        let (field, excludes) = field.strip_suffix('!').map_or((field, false), |field| (field, true));
        let values: Vec<_> = split_unquoted(values, ",").into_iter().filter_map(unquoted).collect();
        match unquoted(field) {
            Some(field) if !values.is_empty() => Ok(Self { field, excludes, values }),
            _ => Err(malformed()),
        }
    }

    pub fn on(&self, field: &TrackerField) -> Result<Filter> {
        let value = self.values.iter().map(|name| field.choice_named(name)).collect::<Result<Vec<_>>>()?;
        let operator = match (self.excludes, value.len()) {
            (false, 1) => FilterOp::Equals,
            (true, 1) => FilterOp::NotEquals,
            (false, _) => FilterOp::In,
            (true, _) => FilterOp::NotIn,
        };
        Ok(Filter { field: field.id.clone(), field_label: field.label.clone(), operator, value })
    }
}

impl TrackerStructure {
    /// The fields that a name can mean, likeliest first: by short name, then by semantic, then by label.
    pub fn fields_named(&self, typed: &str) -> Result<Vec<&TrackerField>> {
        let name = fold(typed);
        let semantic = match name.replace(' ', "_").as_str() {
            "status" => &self.semantics.status,
            "assigned_to" => &self.semantics.assignee,
            "title" => &self.semantics.title,
            "priority" => &self.semantics.priority,
            _ => &None,
        };
        let mut found: Vec<_> = self.fields.iter().filter(|field| fold(&field.name) == name).collect();
        found.extend(semantic.as_deref().and_then(|id| self.field(id)));
        let labelled: Vec<_> = self.fields.iter().filter(|field| fold(&field.label) == name).collect();
        let named = |field: &TrackerField| format!("{} ({})", field.name, field.label);
        match (found.is_empty(), labelled.len()) {
            (true, 0) => Err(Error::invalid(
                msg!("field-unknown", tracker = self.label, typed),
                msg!("field-unknown-hint", fields = listing(self.fields.iter().map(named))),
            )),
            (true, 2..) => Err(Error::invalid(
                msg!("field-ambiguous", typed),
                msg!("field-ambiguous-hint", fields = listing(labelled.into_iter().map(named))),
            )),
            _ => Ok([found, labelled].concat()),
        }
    }
}

impl TrackerField {
    /// `None` means an empty field, unless a value has that name.
    pub fn choice_named(&self, typed: &str) -> Result<Choice> {
        let alike: Vec<_> = self.choices.iter().filter(|choice| choice.is_named(typed)).collect();
        let exact = alike.iter().find(|choice| choice.label == typed);
        let labels = |choices: Vec<&Choice>| listing(choices.into_iter().map(|choice| choice.label.clone()));
        match (exact, &alike[..]) {
            (Some(choice), _) | (None, [choice]) => Ok((*choice).clone()),
            (None, []) if Choice::none().is_named(typed) => Ok(Choice::none()),
            (None, []) if matches!(self.kind, FieldKind::Text | FieldKind::Number) => Ok(Choice::text(typed)),
            (None, []) => Err(Error::invalid(
                msg!("value-unknown", field = self.label, typed),
                msg!("value-unknown-hint", values = labels(self.choices.iter().chain([&Choice::none()]).collect())),
            )),
            (None, _) => Err(Error::invalid(
                msg!("value-ambiguous", typed, field = self.label),
                msg!("value-ambiguous-hint", values = labels(alike.clone())),
            )),
        }
    }
}

fn listing(names: impl Iterator<Item = String>) -> Message {
    name_up_to(60, &names.collect::<Vec<_>>())
}

/// `separator` is ASCII, and matches in either case.
fn split_unquoted<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, character) in text.char_indices() {
        quoted ^= character == '"';
        let found = text.get(at..at + separator.len()).is_some_and(|here| here.eq_ignore_ascii_case(separator));
        if found && !quoted && at >= start {
            pieces.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    pieces.push(&text[start..]);
    pieces
}

fn unquoted(text: &str) -> Option<String> {
    let text = text.trim();
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text).trim();
    (!inner.is_empty()).then(|| inner.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn condition(field: &str, excludes: bool, values: &[&str]) -> TypedCondition {
        TypedCondition { field: field.to_owned(), excludes, values: values.iter().map(|&v| v.to_owned()).collect() }
    }

    #[test]
    fn or_joins_conditions_but_may_also_be_a_word() {
        assert_eq!(
            TypedCondition::parse_group(r#" kind = Bug or typo,  Régression, OR état != "a, b=c" "#),
            Ok(vec![condition("kind", false, &["Bug or typo", "Régression"]), condition("état", true, &["a, b=c"])])
        );
    }

    #[test]
    fn a_malformed_condition_is_refused() {
        for text in ["", "status", "=a", "status=", "status=,", "status==a", "a=1 and b=2", "\"a=1"] {
            assert!(TypedCondition::parse_group(text).is_err(), "{text}");
        }
    }
}
