//! One Tuleap tracker. A poll first lists the artifacts without their values, then reads only the changed ones in full.

use super::Site;
use super::artifact::Stamp;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::{Choice, TicketContent, TrackerStructure};
use crate::services::http::Client;
use crate::services::issues::number;
use crate::services::{Comment, Item, Listing, Location, NewComment, Query, RemoteFile, Tracker, TrackerDetails};
use async_trait::async_trait;
use tokio::sync::OnceCell;

pub struct TuleapTracker {
    site: Site,
    details: TrackerDetails,
    structure: OnceCell<TrackerStructure>,
}

impl TuleapTracker {
    pub async fn open(site: Site, location: &Location) -> Result<Self> {
        let identity = site.identify().await?;
        let key = match location.ticket.as_ref().and_then(|id| id.parse().ok()) {
            Some(artifact) => site.artifact(artifact).await?.1.to_string(),
            None => location.key_or_name().to_owned(),
        };
        let url = format!("{}/plugins/tracker/?tracker={key}", site.url());
        let details = TrackerDetails {
            account: Choice { id: identity.user_id, label: identity.display_name.unwrap_or(identity.login) },
            offers_all_values: true,
            ..TrackerDetails::new(&site.client, key, None, url)
        };
        Ok(Self { site, details, structure: OnceCell::new() })
    }

    fn id(&self) -> i64 {
        self.details.reference.tracker_id
    }

    /// Lists the recently changed artifacts. Returns None if the whole list has to be read.
    async fn recent_stamps(&self, query: &Query<'_>) -> Result<Option<Vec<Stamp>>> {
        let Some((field, since)) = query.last_update_field.zip(query.since) else { return Ok(None) };
        match self.site.stamps_since(self.id(), field, since).await {
            // The field was removed, or the site caps how many tickets a query may match.
            Err(error) if error.code == ErrorCode::TrackerFailed => Ok(None),
            stamps => stamps,
        }
    }

    async fn by_id(&self, ids: &[u32]) -> Result<Vec<Item>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.site.artifacts_by_id(ids, &self.structure().await?.semantics).await
    }
}

#[async_trait]
impl Tracker for TuleapTracker {
    fn client(&self) -> &Client {
        &self.site.client
    }

    fn details(&self) -> &TrackerDetails {
        &self.details
    }

    async fn structure(&self) -> Result<TrackerStructure> {
        self.structure.get_or_try_init(|| self.site.structure(self.id())).await.cloned()
    }

    async fn list(&self, query: &Query<'_>) -> Result<Listing> {
        if query.since.is_none() && query.known.is_empty() {
            return Ok(Listing::of(self.site.artifacts(self.id(), &self.structure().await?.semantics).await?, query));
        }
        let (stamps, is_whole) = match self.recent_stamps(query).await? {
            Some(stamps) => (stamps, false),
            None => (self.site.stamps(self.id()).await?, true),
        };
        let is_known = |stamp: &Stamp| {
            stamp.modified.is_some_and(|date| query.known.get(&*stamp.id.to_string()) == Some(&&*date.to_string()))
        };
        let changed: Vec<_> = stamps.iter().filter(|stamp| !is_known(stamp)).map(|stamp| stamp.id).collect();
        Ok(Listing {
            all_ids: is_whole.then(|| stamps.iter().map(|stamp| stamp.id.to_string()).collect()),
            newest: stamps.iter().filter_map(|stamp| stamp.modified).max(),
            ..Listing::of(self.by_id(&changed).await?, query)
        })
    }

    async fn read(&self, id: &str) -> Result<Option<Item>> {
        let Ok(id) = id.parse() else { return Ok(None) };
        match self.site.artifact(id).await {
            Ok((item, tracker)) => Ok(Some(Item { has_moved: tracker != self.id(), ..item })),
            Err(error) if matches!(error.code, ErrorCode::NotFound | ErrorCode::Forbidden) => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn as_filed(&self, item: &Item) -> Result<Option<TicketContent>> {
        self.site.as_filed(number(item)?, &self.structure().await?.semantics).await
    }

    async fn read_many(&self, ids: &[String]) -> Result<Vec<Item>> {
        self.by_id(&ids.iter().filter_map(|id| id.parse().ok()).collect::<Vec<_>>()).await
    }

    async fn comments(&self, item: &Item) -> Result<Vec<Comment>> {
        self.site.comments(number(item)?).await
    }

    async fn post_comment(&self, item: &Item, comment: &NewComment<'_>) -> Result<()> {
        self.site.comment(number(item)?, comment.markdown).await
    }

    async fn set_status(&self, item: &Item, status: &Choice) -> Result<()> {
        let missing =
            || Error::new(ErrorCode::Rejected, msg!("no-status-field", number = item.id), msg!("no-status-field-hint"));
        self.site.set_status(number(item)?, item.status_field.as_ref().ok_or_else(missing)?, status).await
    }

    async fn download(&self, file: &RemoteFile, most: u64) -> Result<Option<Vec<u8>>> {
        self.site.file(file.id.parse().map_err(Error::internal)?, most).await
    }
}
