//! Creates something on a service exactly once, although its API has no idempotency key.
//!
//! The intent is saved first, and a hidden marker is put in the text. If an earlier try may have reached the service,
//! Orchai searches for the marker before it sends anything.

use super::{Answered, Client, Failure, Marker};
use crate::error::Result;
use crate::model::{Choice, Timestamp};
use crate::store::remote_writes;
use serde::Serialize;
use serde::de::DeserializeOwned;

const MOST_SENDS: usize = 3;
/// How many times to search for a marker. Lists can lag behind a write, so one search is not enough.
const SEARCHES: usize = 3;

/// How to recognise something that was sent.
#[derive(Clone)]
pub struct Trace {
    marker: String,
    /// The earliest time at which it may have been sent, by this machine's clock.
    pub since: Timestamp,
    /// An earlier try may have reached the service, although no reply came.
    pub in_doubt: bool,
    author: String,
}

impl Trace {
    pub fn marker(&self) -> Marker {
        Marker { id: self.marker.clone(), ..Marker::default() }
    }

    /// Whether a text has this marker and the expected author. The author matters because anyone can paste a marker.
    pub fn is_on(&self, author: Option<&Choice>, body: &str) -> bool {
        author.is_some_and(|author| author.id == self.author)
            && Marker::split(body).0.is_some_and(|marker| marker.id == self.marker)
    }
}

impl Client {
    /// Calls `send`, unless `find` shows that an earlier call with the same `key` has done its work. `author` is the
    /// account that sends.
    pub async fn once<T, Found, Sent>(
        &self,
        key: &str,
        author: &Choice,
        find: impl Fn(Trace) -> Found,
        send: impl Fn(Trace) -> Sent,
    ) -> Result<T>
    where
        T: Serialize + DeserializeOwned,
        Found: Future<Output = Answered<Option<T>>>,
        Sent: Future<Output = Answered<T>>,
    {
        let key = format!("{}/{key}", self.site());
        let (intent, in_doubt) = self.store.write(|db| match remote_writes::find(db, &key)? {
            Some(earlier) => Ok((earlier, true)),
            None => Ok((remote_writes::begin(db, &key)?, false)),
        })?;
        if let Some(result) = intent.result {
            return Ok(result);
        }
        let (backoff, author) = (self.backoff(), author.id.clone());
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
        self.store.write(|db| remote_writes::finish(db, &key, &result))?;
        Ok(result)
    }
}
