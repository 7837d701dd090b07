//! The state of the fake Tuleap.

use super::git::Hosting;
use super::sample::Sample;
use super::{Mode, TRACKER, Ticket};
use chrono::{DateTime, SubsecRound, Utc};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::time::Duration;

pub type Shared = crate::server::Shared<Site>;

pub struct Site {
    pub mode: Mode,
    pub sample: Sample,
    pub tickets: BTreeMap<u32, Ticket>,
    /// Each ticket before its first change.
    pub as_filed: BTreeMap<u32, Ticket>,
    pub recording: Option<Recording>,
    pub git: Option<Hosting>,
    pub requests: Vec<Request>,
    /// How far its clock is ahead of this machine's.
    pub ahead: Duration,
}

pub struct Recording {
    pub structure: Value,
    pub artifacts: Value,
}

#[derive(Debug, Clone, Serialize)]
pub struct Request {
    /// With its query.
    pub path: String,
    pub answer_bytes: u64,
}

/// A row of a tracker's table, before permissions apply.
pub struct Row {
    pub id: u32,
    pub hidden: bool,
    pub modified: DateTime<Utc>,
}

impl Site {
    pub fn sample() -> Self {
        let (tickets, requests) = (BTreeMap::new(), Vec::new());
        Self {
            mode: Mode::Normal,
            sample: Sample::default(),
            tickets,
            as_filed: BTreeMap::new(),
            recording: None,
            git: None,
            requests,
            ahead: Duration::ZERO,
        }
    }

    pub fn now(&self) -> DateTime<Utc> {
        Utc::now() + self.ahead
    }

    pub fn hosting(&mut self) -> &mut Hosting {
        self.git.as_mut().expect("the site was started with `FakeTuleap::hosting`")
    }

    pub fn add(&mut self, mut ticket: Ticket) -> u32 {
        let id = *ticket.id.get_or_insert(self.tickets.last_key_value().map_or(1001, |(last, _)| last + 1));
        ticket.date(self.now());
        self.tickets.insert(id, ticket);
        id
    }

    pub fn edit(&mut self, id: u32, change: impl FnOnce(&mut Ticket)) -> Option<()> {
        let now = self.now();
        let ticket = self.tickets.get_mut(&id)?;
        self.as_filed.entry(id).or_insert_with(|| ticket.clone());
        ticket.modified = None;
        change(ticket);
        ticket.date(now);
        Some(())
    }

    pub fn structures(&self) -> Vec<Value> {
        [self.sample.structure()].into_iter().chain(self.recording.iter().map(|it| it.structure.clone())).collect()
    }

    pub fn structure(&self, tracker: u32) -> Option<Value> {
        self.structures().into_iter().find(|structure| structure["id"] == tracker)
    }

    pub fn rows(&self, tracker: u32) -> Vec<Row> {
        if tracker == TRACKER {
            let row = |(&id, ticket): (&u32, &Ticket)| Row {
                id,
                hidden: ticket.hidden,
                modified: ticket.modified.unwrap_or_default().trunc_subsecs(0),
            };
            return self.tickets.iter().map(row).collect();
        }
        let row = |artifact: &Value| {
            let modified = artifact["last_modified_date"].as_str()?.parse().ok()?;
            Some(Row { id: artifact["id"].as_u64()? as u32, hidden: false, modified })
        };
        self.recorded().filter_map(row).collect()
    }

    /// None if it is missing or hidden.
    pub fn artifact(&self, id: u32, with_values: bool) -> Option<Value> {
        let mut artifact = match self.tickets.get(&id) {
            Some(ticket) if ticket.hidden => return None,
            Some(ticket) => self.sample.artifact(id, ticket, with_values),
            None => self.recorded().find(|artifact| artifact["id"] == id)?.clone(),
        };
        if !with_values {
            artifact["values"] = Value::Null;
        }
        if self.mode == Mode::Version13 {
            artifact.as_object_mut()?.remove("is_open");
            artifact["id"] = id.to_string().into();
        }
        Some(artifact)
    }

    fn recorded(&self) -> impl Iterator<Item = &Value> {
        self.recording.iter().filter_map(|recording| recording.artifacts.as_array()).flatten()
    }
}
