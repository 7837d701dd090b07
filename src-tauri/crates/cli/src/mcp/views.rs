//! What the tools say about tickets and evidence. Ids, states and counts are Orchai's own. Any text that a reporter, an
//! agent or a test could have written goes under `untrusted`.

use crate::output;
use orchai_core::Error;
use orchai_core::model::{CommandRun, Evidence, EvidenceLevel, PartResult, RunResult, Ticket, TicketResult};
use serde_json::{Value, json};

/// How many of the latest comments and reviews are given.
const LATEST: usize = 30;

const WITHHELD: &str = "Its reporter is not trusted, and the user has not yet passed its text on to agents. Only the \
    title is given. Ask the user to read the ticket in Orchai.";

/// The most bytes of a word, such as a ticket's id or a commit, that a failure's own sentences may contain.
const LONGEST_WORD: usize = 40;

/// The result of a call that failed. The caller should follow its hint, so any longer text that the error quotes, such
/// as git's output, is moved under `untrusted`.
pub fn failure(Error { code, message, hint, .. }: &Error) -> Value {
    let mut quotes = Vec::new();
    let mut move_out = |text: &str| {
        if text.len() <= LONGEST_WORD && !text.contains(char::is_whitespace) {
            return text.to_owned();
        }
        quotes.push(text.to_owned());
        format!("<quotes[{}]>", quotes.len() - 1)
    };
    let [message, hint] = [message, hint].map(|text| text.english_with(&mut move_out));
    let mut failure = json!({"error": {"code": code, "message": message, "hint": hint}});
    if !quotes.is_empty() {
        failure["untrusted"]["quotes"] = quotes.into();
    }
    failure
}

/// A ticket as a row of a list.
pub fn ticket_row(ticket: &Ticket, project: &str) -> Value {
    json!({
        "ticket": ticket.artifact_id,
        "project": project,
        "status": ticket.status,
        "outcome": ticket.outcome,
        "question": ticket.question,
        "evidence": ticket.evidence,
        "untrusted": {"title": output::title(&ticket.title)},
    })
}

/// The row, with the ticket's result in a few words.
pub fn ticket_state(ticket: &Ticket, project: &str) -> Value {
    let mut state = ticket_row(ticket, project);
    state["branch"] = json!(ticket.branch_name);
    state["untrusted"]["summary"] = json!(ticket.summary);
    let error = |it: &Error| json!({"code": it.code, "message": it.message.english(), "hint": it.hint.english()});
    state["untrusted"]["error"] = json!(ticket.error.as_ref().map(error));
    state
}

pub fn whole_ticket(result: &TicketResult, project: &str, has_unread_text: bool) -> Value {
    let TicketResult { ticket, content, .. } = result;
    let mut whole = ticket_state(ticket, project);
    whole["spend"] = result.spend.to_string().into();
    if has_unread_text {
        whole["withheld"] = WITHHELD.into();
        return whole;
    }
    let reviews = latest(&result.reviews).iter().map(|review| {
        json!({"author": review.author, "verdict": review.verdict, "body": review.body, "comments": review.comments})
    });
    let texts = [
        ("title", json!(ticket.title)),
        ("url", json!(content.url)),
        ("reporter", json!(content.reporter)),
        ("priority", json!(content.priority)),
        ("description", json!(content.description)),
        ("fields", json!(content.fields)),
        ("comments", json!(latest(&content.comments))),
        ("attachments", content.attachments.iter().map(|it| it.name.as_str()).collect()),
        ("analyst_report", json!(result.analyst_report)),
        ("developer_report", json!(result.developer_report)),
        ("reviews", reviews.collect()),
    ];
    texts.into_iter().for_each(|(key, text)| whole["untrusted"][key] = text);
    whole["comment_count"] = content.comments.len().into();
    whole
}

fn latest<T>(items: &[T]) -> &[T] {
    &items[items.len().saturating_sub(LATEST)..]
}

pub fn evidence(evidence: &Evidence) -> Value {
    let proof = evidence.proof.clone().unwrap_or_default();
    let unneeded = evidence.parts.iter().filter(|part| part.result == PartResult::NoDifference);
    json!({
        "proven": evidence.level == EvidenceLevel::Proven,
        "level": evidence.level,
        "doubt": evidence.doubt,
        "commit": evidence.commit,
        "size": evidence.size,
        "counts": {
            "fixed": proof.fixed.len(),
            "broken": proof.broken.len(),
            "already_failing": proof.already_failing.len(),
            "flaky": proof.flaky.len(),
            "still_passing": proof.still_passing,
        },
        "untrusted": {
            "reason": evidence.reason().english(),
            "warnings": evidence.warnings(),
            "test_files": evidence.tests,
            "fixed": proof.fixed,
            "broken": proof.broken,
            "already_failing": Vec::from_iter(proof.already_failing.iter().map(|test| &test.id)),
            "flaky": Vec::from_iter(proof.flaky.iter().map(|test| &test.id)),
            "parts_not_needed": Vec::from_iter(unneeded),
            "runs": Vec::from_iter(evidence.runs.iter().map(|it| run(it, evidence.level))),
        },
    })
}

/// Output is given only where it can explain why there is no proof.
fn run(run: &CommandRun, level: EvidenceLevel) -> Value {
    let output = Some(&run.output).filter(|_| run.result != RunResult::Passed && level != EvidenceLevel::Proven);
    json!({"purpose": run.purpose, "command": run.command, "result": run.result, "tests": run.tests, "output": output})
}
