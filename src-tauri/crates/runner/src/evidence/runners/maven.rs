//! Maven's Surefire and Failsafe, which always write JUnit XML. `MAVEN_OPTS` reaches `./mvnw` too.

use super::{Adapter, MOST_NAMED, PLAIN, Request, Variable};
use std::collections::BTreeSet;
use std::path::Path;

pub const ADAPTER: Adapter =
    Adapter { name: "maven", variables, written: &["**/{surefire,failsafe}-reports/TEST-*.xml"], ..PLAIN };

fn variables(_: &Path, request: &Request) -> Vec<Variable> {
    // Maven would skip the modules after the first one that has a failing test.
    let mut options = "-Dmaven.test.failure.ignore=true".to_owned();
    let chosen = request.chosen_of(ADAPTER.name).unwrap_or_default();
    let classes: BTreeSet<_> = chosen.iter().filter_map(|test| test.group.split('$').next()).collect();
    // Maven's script expands the variable with no quotes.
    let is_plain = |class: &&str| class.chars().all(|c| c.is_ascii_alphanumeric() || "._".contains(c));
    if (1..=MOST_NAMED).contains(&classes.len()) && classes.iter().all(is_plain) {
        options += &format!(" -Dtest={}", Vec::from_iter(classes).join(","));
        options += " -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false";
    }
    vec![Variable::option("MAVEN_OPTS", options)]
}
