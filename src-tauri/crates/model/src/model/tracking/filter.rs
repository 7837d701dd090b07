//! Filters: an AND of groups, each an OR of conditions. They contain ids, so they survive a renaming, and know nothing
//! of any one kind of tracker.

use super::{Choice, FieldKind, TrackerStructure};
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::fold;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct FilterGroup {
    pub conditions: Vec<Filter>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Filter {
    /// The field's id.
    pub field: String,
    pub field_label: String,
    pub operator: FilterOp,
    /// A text or a number is its own id. The empty id stands for an empty field.
    pub value: Vec<Choice>,
}

/// How a condition compares. On a field with several values, `Equals` and `In` need at least one of them to match, and
/// the other two need none to match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub enum FilterOp {
    Equals,
    NotEquals,
    In,
    NotIn,
}

impl FilterOp {
    fn excludes(self) -> bool {
        match self {
            Self::Equals | Self::In => false,
            Self::NotEquals | Self::NotIn => true,
        }
    }
}

/// What a ticket contains in one field.
#[derive(Debug, Clone, PartialEq)]
pub enum FieldContent {
    Choices(Vec<Choice>),
    Text(String),
    Number(f64),
}

/// A ticket, as filters see it.
pub trait Filterable {
    /// None if the field is empty.
    fn field_content(&self, field: &str) -> Option<&FieldContent>;
    fn is_open(&self) -> bool;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Matches,
    /// It meets the conditions, but is closed with a status that none of them asks for.
    Closed,
    No,
}

pub fn fit(filters: &[FilterGroup], status_field: Option<&str>, ticket: &impl Filterable) -> Fit {
    let accepts = |filter: &Filter| filter.accepts(ticket.field_content(&filter.field));
    if !filters.iter().all(|group| group.conditions.iter().any(accepts)) {
        return Fit::No;
    }
    let asks_for_its_status =
        |filter: &Filter| Some(filter.field.as_str()) == status_field && !filter.operator.excludes() && accepts(filter);
    if ticket.is_open() || filters.iter().flat_map(|group| &group.conditions).any(asks_for_its_status) {
        Fit::Matches
    } else {
        Fit::Closed
    }
}

/// The same filters with today's labels and no empty group, or why they can't be applied to this tracker.
pub fn checked_filters(filters: &[FilterGroup], structure: &TrackerStructure) -> Result<Vec<FilterGroup>> {
    let checked = |group: &FilterGroup| {
        let conditions = group.conditions.iter().map(|filter| filter.checked(structure)).collect::<Result<_>>()?;
        Ok(FilterGroup { conditions })
    };
    filters.iter().filter(|group| !group.conditions.is_empty()).map(checked).collect()
}

impl Filter {
    fn accepts(&self, field_content: Option<&FieldContent>) -> bool {
        let names = |wanted: &Choice| match field_content {
            None => wanted.id.is_empty(),
            Some(FieldContent::Choices(choices)) => choices.iter().any(|choice| choice.id == wanted.id),
            Some(FieldContent::Text(text)) => fold(text) == fold(&wanted.id),
            Some(FieldContent::Number(number)) => wanted.id.trim().parse() == Ok(*number),
        };
        self.value.iter().any(names) != self.operator.excludes()
    }

    fn checked(&self, structure: &TrackerStructure) -> Result<Self> {
        // A missing field reads as empty, so "none of" would let every ticket through.
        let field = structure.field(&self.field).ok_or_else(|| {
            Error::invalid(
                msg!("filter-field-hidden", field = self.field_label, tracker = structure.label),
                msg!("filter-field-hidden-hint"),
            )
        })?;
        if self.value.is_empty() {
            return Err(Error::invalid(msg!("condition-empty", field = field.label), msg!("condition-empty-hint")));
        }
        let is_number = |value: &Choice| value.id.is_empty() || value.id.trim().parse().is_ok_and(f64::is_finite);
        if field.kind == FieldKind::Number
            && let Some(value) = self.value.iter().find(|value| !is_number(value))
        {
            return Err(Error::invalid(
                msg!("condition-not-a-number", field = field.label, value = value.id),
                msg!("condition-not-a-number-hint"),
            ));
        }
        let current = |old: &Choice| field.choices.iter().find(|choice| choice.id == old.id).unwrap_or(old).clone();
        Ok(Self { field_label: field.label.clone(), value: self.value.iter().map(current).collect(), ..self.clone() })
    }
}

/// The group as it would be typed after `--where`.
impl std::fmt::Display for FilterGroup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted = |label: &str| if label.contains([',', '=']) { format!("\"{label}\"") } else { label.to_owned() };
        let condition = |filter: &Filter| {
            let values: Vec<_> = filter.value.iter().map(|value| quoted(&value.label)).collect();
            let sign = if filter.operator.excludes() { "!=" } else { "=" };
            format!("{}{sign}{}", quoted(&filter.field_label), values.join(","))
        };
        f.write_str(&self.conditions.iter().map(condition).collect::<Vec<_>>().join(" or "))
    }
}
