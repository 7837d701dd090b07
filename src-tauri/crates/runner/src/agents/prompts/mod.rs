//! Builds the prompt for each role. A prompt is complete by itself, so it works for a new run and for a resumed one.
//!
//! Every prompt starts with fixed text, because a CLI may run a leading `/word` as a command. Tickets, reports and
//! reviews are passed to the templates as values, and are never part of a template.

use crate::error::{Error, Result};
use crate::model::{
    ArchitectState, CommandRun, Conflict, Evidence, Explanation, Project, Review, ReviewId, Role, Ticket, TicketContent,
};
use crate::model::{Doubt, RunPurpose, RunResult, fenced, name_up_to};
use crate::model::{NamedTest, cut};
use minijinja::{Environment, context};
use regex::Regex;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::LazyLock;

/// How many broken tests a repair round is shown with their messages. The rest are only named.
const MESSAGES_IN_REPAIR: usize = 15;

#[derive(Serialize)]
pub struct Briefing<'a> {
    pub project: &'a Project,
    pub artifact_id: &'a str,
    pub ticket: &'a TicketContent,
    pub analyst_report: Option<&'a str>,
    pub developer_report: Option<&'a str>,
    /// The user wants a fix although the analyst advised against one.
    pub overruled: bool,
    /// What the user said earlier, which still applies.
    pub earlier: Vec<&'a Review>,
    /// What this run has to act on.
    pub requests: Vec<&'a Review>,
    /// The folder contains the work of an interrupted run.
    pub unfinished: bool,
    /// The files of the failing test that the ticket's sweep kept.
    pub kept_tests: &'a [String],
    pub base_fails: bool,
    /// Some of the tests that fail on the base.
    pub already_failing: Vec<&'a str>,
    pub resolution: Option<&'a Conflict>,
    pub evidence: Option<&'a Evidence>,
    pub patch: Option<&'a str>,
    pub architecture: Option<&'a ArchitectState>,
    pub subtasks: Vec<&'a Ticket>,
    /// The number of each review's first comment.
    pub first_comments: HashMap<&'a ReviewId, u32>,
    /// What the user asked about the fix before, and asks now.
    pub explanations: Vec<Explanation>,
    pub question: Option<&'a str>,
}

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_trim_blocks(true);
    templates.set_keep_trailing_newline(true);
    templates.add_filter("fenced", |text: &str| fenced("", text));
    // A ticket must not be able to close its own quotation.
    let closing_tag = Regex::new(r"(?i)<\s*(/\s*ticket)").expect("a valid pattern");
    templates.add_filter("quoted", move |text: &str| closing_tag.replace_all(text, r"<\$1").into_owned());
    let sources = [
        ("frame", include_str!("frame.md.jinja")),
        ("ticket", include_str!("ticket.md.jinja")),
        ("reviews", include_str!("reviews.md.jinja")),
        ("analyst", include_str!("analyst.md.jinja")),
        ("developer", include_str!("developer.md.jinja")),
        ("resolver", include_str!("resolver.md.jinja")),
        ("reviewer", include_str!("reviewer.md.jinja")),
        ("change", include_str!("change.md.jinja")),
        ("subtasks", include_str!("subtasks.md.jinja")),
        ("planner", include_str!("planner.md.jinja")),
        ("test_rules", include_str!("test_rules.md.jinja")),
        ("reproducer", include_str!("reproducer.md.jinja")),
        ("challenger", include_str!("challenger.md.jinja")),
        ("explainer", include_str!("explainer.md.jinja")),
        ("integrator", include_str!("integrator.md.jinja")),
    ];
    for (name, source) in sources {
        templates.add_template(name, source).expect("the templates are constants, and the tests render each");
    }
    templates
});

/// Renders a role's prompt. `closing` says how to return the report and the verdict.
pub fn render(role: Role, briefing: &Briefing, closing: &str) -> Result<String> {
    let (reason, warnings) =
        briefing.evidence.map(|evidence| (evidence.reason().to_string(), evidence.warnings())).unzip();
    let values = context! { role, closing, reason, warnings, ..minijinja::Value::from_serialize(briefing) };
    TEMPLATES.get_template(&role.to_string()).and_then(|template| template.render(values)).map_err(Error::internal)
}

/// The body of the review that sends failing checks back to the developer.
pub fn repair_request(evidence: &Evidence) -> String {
    let mut request = evidence.reason().to_string();
    let broken = evidence.proof.iter().filter(|proof| !proof.coarse).flat_map(|proof| &proof.broken);
    let broken: Vec<_> = broken.collect();
    if evidence.doubt == Some(Doubt::TestSwitchedOff) {
        request += " Put back what was skipped, deleted or filtered out, and change the code so that it passes.";
    }
    for test in broken.iter().take(MESSAGES_IN_REPAIR) {
        request += &format!("\n\n{}", fenced("", &format!("{}\n\n{}", test.id, test.message)));
    }
    if broken.len() > MESSAGES_IN_REPAIR {
        let ids: Vec<_> = broken[MESSAGES_IN_REPAIR..].iter().map(|test| test.id.clone()).collect();
        request += &format!("\n\nThese fail too:\n\n{}", fenced("", name_up_to(100, &ids).english()));
    }
    let with_fix = |run: &&CommandRun| run.purpose != RunPurpose::CheckBase && run.result != RunResult::Passed;
    if let Some(run) = evidence.runs.iter().rfind(with_fix).filter(|_| broken.is_empty()) {
        let (command, output) = (fenced("", &run.command), fenced("", &run.output));
        request +=
            &format!("\n\nThis command {} with the fix:\n\n{command}\n\nIts output:\n\n{output}", run.result.message());
    }
    request
}

/// The body of the review that sends the challenger's failing tests to the developer. `patch` adds those tests.
pub fn challenge_request(failures: &[NamedTest], patch: &str) -> String {
    let mut request =
        "Another agent wrote tests from the ticket, without seeing your fix. These fail with it. If they ask \
        for what the ticket asks, fix the cause. If they don't, leave your fix as it is, and say why in your report."
            .to_owned();
    for test in failures.iter().take(MESSAGES_IN_REPAIR) {
        request += &format!("\n\n{}", fenced("", &format!("{}\n\n{}", test.id, test.message)));
    }
    format!("{request}\n\nThe tests are not in your folder. They are:\n\n{}", fenced("diff", &cut(patch, 40_000)))
}
