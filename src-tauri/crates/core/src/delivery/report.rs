//! The comments that Orchai posts on a ticket in team mode. The reporter may read them, and the tracker sends them by
//! email.

use super::Scrubber;
use crate::model::{Evidence, NoteKind, ReportedOutcome, name_some, plain_name};

pub struct Report<'a> {
    pub outcome: &'a ReportedOutcome,
    pub analysis: Option<&'a str>,
    pub evidence: Option<&'a Evidence>,
    pub pull_request: Option<&'a str>,
}

pub fn of_claim(kind: NoteKind, name: &str, renews: bool) -> String {
    let name = plain_name(name);
    match kind {
        NoteKind::Takeover => format!("{name} has taken this ticket over, with Orchai."),
        NoteKind::Release => format!("Orchai has stopped working on this for {name}. Anyone may take it."),
        NoteKind::Claim | NoteKind::Outcome | NoteKind::Question if renews => {
            format!("Orchai is still working on this for {name}.")
        }
        NoteKind::Claim | NoteKind::Outcome | NoteKind::Question => format!("Orchai is working on this for {name}."),
    }
}

/// Writes the comment for an outcome. Without a scrubber, it includes no text written by an agent.
pub fn of_outcome(report: &Report, name: &str, scrubber: Option<&Scrubber>) -> String {
    let name = plain_name(name);
    let said = |lead: &str, words: Option<&str>| Some(format!("{lead}{}", scrubber?.clean(words?)));
    let analysis = said("**Analysis:** ", report.analysis);
    let paragraphs = match report.outcome {
        ReportedOutcome::Fix => {
            let lead = report.pull_request.map_or_else(
                || format!("**Orchai has a fix.** {name} holds it for review."),
                |url| format!("**Orchai has a fix,** made for {name}: {url}"),
            );
            let evidence = report.evidence.map(|evidence| {
                let reason = evidence.doubt.map_or_else(
                    || {
                        let fixed = evidence.proof.as_ref().filter(|proof| !proof.coarse).map(|proof| &proof.fixed);
                        let ids: Option<Vec<_>> = fixed.map(|tests| tests.iter().map(|test| test.id.clone()).collect());
                        let names = name_some(ids.as_ref().unwrap_or(&evidence.tests));
                        let tests = said(" Tests: ", Some(names.english())).unwrap_or_default();
                        format!("A test fails without the fix and passes with it.{tests}")
                    },
                    |doubt| doubt.message().to_string(),
                );
                format!("**Evidence:** {}. {reason}", evidence.level.in_words())
            });
            vec![Some(lead), analysis, evidence]
        }
        ReportedOutcome::NoChange => {
            vec![Some(format!("**Orchai made no change.** {name} has its analysis.")), analysis]
        }
        ReportedOutcome::Question(question) => vec![
            Some("**Orchai has a question for the reporter.** An answer in a comment sends it on.".to_owned()),
            said("> ", Some(question)).or_else(|| Some(format!("{name} has the question."))),
        ],
        ReportedOutcome::Stopped => vec![Some(format!("**Orchai has no fix yet.** It waits for {name}.")), analysis],
    };
    paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
