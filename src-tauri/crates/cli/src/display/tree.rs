//! Prints a ticket's subtasks as a tree, once or with live updates.

use super::list::status_text;
use crate::output;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use orchai_core::model::{TicketTree, ticket_label};
use std::io::{IsTerminal, stderr};

pub fn lines(tree: &TicketTree) -> Vec<String> {
    let ticket = &tree.ticket;
    let facts = [
        Some(tree.waits_for.map_or_else(|| status_text(ticket), |wait| format!("waits for {wait}"))),
        ticket.evidence.map(|level| level.in_words().to_owned()),
        tree.spend.cost_usd.map(|cost| format!("${cost:.2}")),
        tree.pull_request_url.clone(),
        ticket.error.as_ref().map(|error| error.message.english().replace('\n', " ")),
    ];
    let mut all = vec![format!(
        "{} {} [{}]",
        ticket_label(&ticket.artifact_id),
        output::title(&ticket.title),
        facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    )];
    for (index, subtask) in tree.subtasks.iter().enumerate() {
        let (branch, trunk) = if index + 1 == tree.subtasks.len() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let after: Vec<_> = tree
            .subtasks
            .iter()
            .filter(|other| subtask.depends_on.contains(&other.ticket.id))
            .map(|other| ticket_label(&other.ticket.artifact_id))
            .collect();
        let mut below = lines(subtask).into_iter();
        let after = if after.is_empty() { String::new() } else { format!(" after {}", after.join(", ")) };
        all.extend(below.next().map(|line| format!("{branch}{line}{after}")));
        all.extend(below.map(|line| format!("{trunk}{line}")));
    }
    all
}

/// On a terminal the tree is redrawn in place. Anywhere else, each line is printed when it changes.
#[derive(Default)]
pub struct LiveTree {
    drawn: Option<ProgressBar>,
    lines: Vec<String>,
}

impl LiveTree {
    pub fn update(&mut self, tree: &TicketTree) {
        if tree.subtasks.is_empty() {
            return;
        }
        let lines = lines(tree);
        if stderr().is_terminal() {
            let style = ProgressStyle::with_template("{msg}").expect("the template is a constant");
            let drawn = self.drawn.get_or_insert_with(|| {
                ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear)
            });
            drawn.set_message(output::escaped(&lines.join("\n")));
        } else {
            lines.iter().filter(|line| !self.lines.contains(line)).for_each(|line| output::progress(line));
        }
        self.lines = lines;
    }

    /// Prints a line above the tree, without breaking it.
    pub fn above(&self, print: impl FnOnce()) {
        match &self.drawn {
            Some(drawn) => drawn.suspend(print),
            None => print(),
        }
    }
}
