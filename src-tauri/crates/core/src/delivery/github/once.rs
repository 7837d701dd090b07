//! Creates something on GitHub exactly once, although the API has no idempotency key.
//!
//! The intent is saved first, and a hidden marker is put in the text. If an earlier try may have reached GitHub, Orchai
//! searches for the marker before it sends anything.

use super::Forge;
use crate::error::Result;
use crate::github::wire::User;
use crate::github::{Answered, Failure, Marker, Repo};
use crate::model::Timestamp;
use crate::store::github::writes;
use serde::Serialize;
use serde::de::DeserializeOwned;

const MOST_SENDS: usize = 3;
/// How many times to search for a marker. GitHub's lists can lag behind a write, so one search is not enough.
const SEARCHES: usize = 3;

/// How to recognise something that was sent to GitHub.
#[derive(Clone)]
pub(super) struct Trace {
    pub marker: String,
    /// The earliest time at which it may have been sent, by this machine's clock.
    pub since: Timestamp,
    /// An earlier try may have reached GitHub, although no reply came.
    pub in_doubt: bool,
    author: i64,
}

impl Trace {
    pub fn marker(&self) -> Marker {
        Marker { id: self.marker.clone(), ..Marker::default() }
    }

    /// Whether a text has this marker and the expected author. The author matters because anyone can paste a marker.
    pub fn is_on(&self, author: Option<&User>, body: Option<&str>) -> bool {
        author.is_some_and(|author| author.id == self.author)
            && Marker::split(body).0.is_some_and(|marker| marker.id == self.marker)
    }
}

impl Forge {
    pub(super) async fn once<T, Found, Sent>(
        &self,
        repo: &Repo,
        key: &str,
        find: impl Fn(Trace) -> Found,
        send: impl Fn(Trace) -> Sent,
    ) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
        Found: Future<Output = Answered<Option<T>>>,
        Sent: Future<Output = Answered<T>>,
    {
        let key = format!("{}/{}:{key}", self.site, self.repository_id);
        let (intent, in_doubt) = self.cx.store.write(|db| match writes::find(db, &key)? {
            Some(earlier) => Ok((earlier, true)),
            None => Ok((writes::begin(db, &key)?, false)),
        })?;
        if let Some(result) = intent.result {
            return Ok(result);
        }
        let (backoff, author) = (repo.client.backoff(), repo.client.user_id());
        let mut next_trace = Trace { marker: intent.marker, since: intent.created_at, in_doubt, author };
        let (find, send) = (&find, &send);
        let find_or_send = || {
            let trace = next_trace.clone();
            next_trace.in_doubt = true;
            async move {
                if trace.in_doubt {
                    tokio::time::sleep(backoff.unit).await;
                    if let Some(found) = backoff.poll(SEARCHES, || find(trace.clone())).await? {
                        return Ok(found);
                    }
                }
                send(trace).await
            }
        };
        let result = backoff.retry(MOST_SENDS, find_or_send, Failure::is_transient).await?;
        self.cx.store.write(|db| writes::finish(db, &key, &result))?;
        Ok(result)
    }
}
