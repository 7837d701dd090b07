//! Resolves the names that people type to a tracker's ids.

use super::SnapshotCache;
use crate::context::Context;
use crate::error::{Error, Result};

use crate::message::msg;
use crate::model::{
    Choice, FieldContent, FieldKind, Filter, FilterGroup, Filterable, TrackerField, TrackerRef, TypedCondition,
};
use crate::services::sites;

/// Parses typed filters. Each text is one OR group.
pub async fn filters(
    cx: &Context,
    snapshots: &SnapshotCache,
    tracker: &TrackerRef,
    texts: &[String],
) -> Result<Vec<FilterGroup>> {
    let typed = texts.iter().map(|text| TypedCondition::parse_group(text)).collect::<Result<Vec<_>>>()?;
    let structure = snapshots.structure(cx, tracker).await?;
    let lookup = Lookup { cx, snapshots, tracker };
    let mut groups = Vec::new();
    for group in typed {
        let mut conditions = Vec::new();
        for condition in group {
            conditions.push(lookup.filter(&condition, structure.fields_named(&condition.field)?).await?);
        }
        groups.push(FilterGroup { conditions });
    }
    Ok(groups)
}

/// Searches for users by part of a name or login. On some services only a whole login matches.
pub async fn search_users(cx: &Context, site: &str, query: &str) -> Result<Vec<Choice>> {
    let (query, address) = (query.trim().trim_start_matches('@'), sites::resolve(cx, site)?);
    if query.is_empty() { Ok(Vec::new()) } else { address.service.users(&address.connect(cx).await?, query).await }
}

pub async fn users(cx: &Context, site: &str, names: &[String]) -> Result<Vec<Choice>> {
    let mut users = Vec::new();
    for name in names.iter().map(|name| name.trim().trim_start_matches('@')).filter(|name| !name.is_empty()) {
        let found = search_users(cx, site, name).await?;
        // Anyone can choose any display name, so trust depends only on the login.
        let user = found.iter().find(|user| user.login().eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
            let alike: Vec<_> = found.iter().take(10).map(|user| user.label.clone()).collect();
            let hint =
                if alike.is_empty() { msg!("user-unknown-hint") } else { msg!("user-alike-hint", users = alike) };
            Error::invalid(msg!("user-unknown", site, name), hint)
        })?;
        users.push(user);
    }
    Ok(users)
}

struct Lookup<'a> {
    cx: &'a Context,
    snapshots: &'a SnapshotCache,
    tracker: &'a TrackerRef,
}

impl Lookup<'_> {
    /// Builds the condition for the first field that has the given values. If none has them, the error is about the
    /// most likely field.
    async fn filter(&self, condition: &TypedCondition, fields: Vec<&TrackerField>) -> Result<Filter> {
        let mut first_error = None;
        for field in fields {
            let filter = match condition.on(field) {
                Err(_) if field.kind == FieldKind::Users => {
                    condition.on(&self.with_more_users(field, condition).await?)
                }
                filter => filter,
            };
            match filter {
                Ok(filter) => return Ok(filter),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        Err(first_error.unwrap_or_else(|| Error::internal("a name stood for no field")))
    }

    /// Adds users to the choices of a field. A list that allows all users has no choices of its own, so they are taken
    /// from its tickets, or else from a search.
    async fn with_more_users(&self, field: &TrackerField, condition: &TypedCondition) -> Result<TrackerField> {
        let mut choices = field.choices.clone();
        for item in self.snapshots.get(self.cx, self.tracker).await?.items() {
            if let Some(FieldContent::Choices(field_content)) = item.field_content(&field.id) {
                choices.extend_from_slice(field_content);
            }
        }
        for name in &condition.values {
            if !choices.iter().any(|choice| choice.is_named(name)) {
                // If the account may not search, ignore that error. The one that lists the known users is more useful.
                choices.extend(search_users(self.cx, &self.tracker.site_url, name).await.unwrap_or_default());
            }
        }
        choices.sort_by(|a, b| a.id.cmp(&b.id));
        choices.dedup_by(|a, b| a.id == b.id);
        Ok(TrackerField { choices, ..field.clone() })
    }
}
