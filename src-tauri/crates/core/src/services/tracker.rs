//! A tracker: a list of tickets on some service.

use super::http::Client;
use super::{Comment, Item, RemoteFile};
use crate::error::Result;
use crate::model::{Choice, TicketContent, Timestamp, TrackerRef, TrackerStructure};
use async_trait::async_trait;
use chrono::TimeDelta;
use std::collections::{HashMap, HashSet};

#[async_trait]
pub trait Tracker: Send + Sync {
    fn client(&self) -> &Client;

    fn details(&self) -> &TrackerDetails;

    /// The fields, with the values that the service offers for them.
    async fn structure(&self) -> Result<TrackerStructure>;

    /// Lists the tickets that have changed, or all of them. Tickets that are closed may be left out of a whole list.
    async fn list(&self, query: &Query<'_>) -> Result<Listing>;

    /// Reads a ticket as it is now. None if the service answers, and doesn't have it.
    async fn read(&self, id: &str) -> Result<Option<Item>>;

    /// A ticket's title and description as they were when it was filed. None where Orchai can't read its history.
    async fn as_filed(&self, _item: &Item) -> Result<Option<TicketContent>> {
        Ok(None)
    }

    /// Reads several tickets. Those that are gone are left out.
    async fn read_many(&self, ids: &[String]) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for id in ids {
            items.extend(self.read(id).await?);
        }
        Ok(items)
    }

    /// Lists a ticket's comments, oldest first. Every reader must get the same order, because claims depend on it.
    async fn comments(&self, item: &Item) -> Result<Vec<Comment>>;

    /// Posts a comment, without any retry. After a failure it may have been posted anyway.
    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()>;

    /// Gives a ticket one of the structure's statuses, and changes nothing else. Repeating it changes nothing.
    async fn set_status(&self, item: &Item, status: &Choice) -> Result<()>;

    /// Whether a user belongs to the team. Agents read only what the team and the reporter write.
    async fn is_member(&self, _user: Option<&Choice>) -> Result<bool> {
        Ok(true)
    }

    /// The uploaded files that a text links to. Strangers write those links, so only the places where the site itself
    /// keeps uploads count.
    fn linked_files(&self, _text: &str) -> Vec<RemoteFile> {
        Vec::new()
    }

    /// Downloads a file. None if it is larger than `most` bytes.
    async fn download(&self, file: &RemoteFile, most: u64) -> Result<Option<Vec<u8>>> {
        self.client().download(&file.address, super::http::Token::OnSite, most).await
    }
}

pub struct TrackerDetails {
    /// With the name that the tracker has now.
    pub reference: TrackerRef,
    pub url: String,
    /// The account that Orchai uses.
    pub account: Choice,
    /// Anyone can report a ticket.
    pub is_public: bool,
    /// The structure has every value of every list, so none has to be collected from the tickets.
    pub offers_all_values: bool,
    /// For how long after one change another may leave a ticket's date as it is.
    pub date_precision: TimeDelta,
}

impl TrackerDetails {
    pub fn new(client: &Client, key: impl ToString, name: Option<String>, url: String) -> Self {
        Self {
            reference: TrackerRef::new(client.connection().service.clone(), client.site(), key, name),
            url,
            account: client.account(),
            is_public: false,
            offers_all_values: false,
            date_precision: TimeDelta::seconds(1),
        }
    }
}

/// Which tickets a poll wants. The default is all of them.
#[derive(Default)]
pub struct Query<'a> {
    /// Only those that changed at this time or later, by the server's clock. A service may list all anyway.
    pub since: Option<Timestamp>,
    /// The id of the field that holds that date, on a service where each tracker has its own.
    pub last_update_field: Option<&'a str>,
    /// By number, the version of each ticket that the caller has already. Those need not be read in full.
    pub known: HashMap<&'a str, &'a str>,
    /// The ids of the tickets that Orchai works on or has worked on, newest first.
    pub followed: Vec<&'a str>,
}

impl Query<'_> {
    /// How many minutes before `now` the wanted changes begin, rounded up.
    pub fn minutes_ago(&self, now: Timestamp) -> Option<i64> {
        self.since.map(|since| (now.0 - since.0).num_minutes().max(0) + 1)
    }
}

pub struct Listing {
    /// Oldest first.
    pub items: Vec<Item>,
    /// The ids of all that the tracker lists, if its whole list was read.
    pub all_ids: Option<HashSet<String>>,
    /// The ids of tickets whose comments have changed, on a service where that doesn't date the ticket.
    pub commented: HashSet<String>,
    /// The date of the latest change that was seen.
    pub newest: Option<Timestamp>,
}

impl Listing {
    /// The listing of a service that gives each ticket in full. A ticket that moved between pages counts once.
    pub fn of(mut items: Vec<Item>, query: &Query) -> Self {
        items.sort_by_cached_key(|item| (item.id.len(), item.id.clone(), std::cmp::Reverse(item.modified)));
        items.dedup_by(|later, first| later.id == first.id);
        Self {
            all_ids: query.since.is_none().then(|| items.iter().map(|item| item.id.clone()).collect()),
            commented: HashSet::new(),
            newest: items.iter().filter_map(|item| item.modified).max(),
            items,
        }
    }

    /// Records that a comment of a ticket was written or edited.
    pub fn add_comment(&mut self, ticket: String, at: Timestamp) {
        self.commented.insert(ticket);
        self.newest = self.newest.max(Some(at));
    }
}

pub struct NewComment<'a> {
    /// The same for each try at posting one comment.
    pub id: &'a str,
    pub markdown: &'a str,
    /// If not, it is hidden from customers where the service has them.
    pub is_for_reporter: bool,
}
