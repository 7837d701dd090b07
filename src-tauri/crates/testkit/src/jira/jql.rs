//! The part of Jira's query language that a poll needs. Everything else is refused.

use super::site::{DONE, Issue, Jira};
use chrono::{DateTime, Utc};
use regex::Regex;
use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|[!<>]=|[\w-]+|\S"#).unwrap());

enum Clause {
    Project,
    IsDone(bool),
    UpdatedSince(DateTime<Utc>),
}

pub struct Query {
    clauses: Vec<Clause>,
    order: fn(&Issue) -> i64,
    direction: i64,
}

impl Query {
    pub fn parse(jira: &Jira, jql: &str) -> Result<Self, String> {
        let lowercase = jql.to_lowercase();
        let tokens: Vec<_> = TOKEN.find_iter(&lowercase).map(|token| token.as_str()).collect();
        let refusal = || format!("Error in the JQL Query: '{jql}' is not understood.");
        let (filter, ordering) = tokens.split_at(tokens.iter().position(|it| *it == "order").unwrap_or(tokens.len()));
        let (field, direction) = match ordering {
            [] => ("key", -1),
            ["order", "by", field, "asc"] | ["order", "by", field @ "key"] => (*field, 1),
            ["order", "by", field, "desc"] | ["order", "by", field] => (*field, -1),
            _ => return Err(refusal()),
        };
        let order: fn(&Issue) -> i64 = match field {
            "created" => |issue| issue.created.timestamp_millis(),
            "updated" => |issue| issue.updated.timestamp_millis(),
            "key" | "id" => |issue| issue.number as i64,
            _ => return Err(format!("Not able to sort using field '{field}'.")),
        };
        let count = |bracket| filter.iter().filter(|token| **token == bracket).count();
        if count("(") != count(")") {
            return Err(refusal());
        }
        // AND is the only operator, so brackets change nothing.
        let words: Vec<_> =
            filter.iter().filter(|it| !matches!(**it, "(" | ")")).map(|it| it.trim_matches(['"', '\''])).collect();
        let clause = |words: &[&str]| match *words {
            ["project", "=", project] if jira.is_project(project) => Ok(Clause::Project),
            ["project", "=", project] => Err(format!("The value '{project}' does not exist for the field 'project'.")),
            ["statuscategory", operator @ ("=" | "!="), "done" | "3"] => Ok(Clause::IsDone(operator == "=")),
            ["updated", ">=" | ">", time] => (parse_time(time).map(Clause::UpdatedSince))
                .ok_or_else(|| format!("Date value '{time}' for field 'updated' is invalid.")),
            _ => Err(refusal()),
        };
        let clauses = match words.as_slice() {
            [] if jira.is_cloud() => return Err("Unbounded JQL queries are not allowed here.".to_owned()),
            [] => Vec::new(),
            words => words.split(|word| *word == "and").map(clause).collect::<Result<_, _>>()?,
        };
        Ok(Self { clauses, order, direction })
    }

    /// The issues that match, in the query's order.
    pub fn run<'a>(&self, jira: &'a Jira) -> Vec<&'a Issue> {
        let mut found: Vec<_> = jira.issues.values().filter(|it| !it.hidden_from_search && self.matches(it)).collect();
        found.sort_by_cached_key(|issue| self.rank(issue));
        found
    }

    /// An issue's place in the query's order.
    pub fn rank(&self, issue: &Issue) -> (i64, i64) {
        (self.direction * (self.order)(issue), self.direction * issue.number as i64)
    }

    fn matches(&self, issue: &Issue) -> bool {
        self.clauses.iter().all(|clause| match clause {
            Clause::Project => true,
            Clause::IsDone(is_done) => (issue.status.category_id == DONE.category_id) == *is_done,
            Clause::UpdatedSince(time) => issue.updated >= *time,
        })
    }
}

/// Reads a time in the past, such as `-15m`.
fn parse_time(text: &str) -> Option<DateTime<Utc>> {
    crate::wire::ago(text.strip_prefix('-')?)
}
