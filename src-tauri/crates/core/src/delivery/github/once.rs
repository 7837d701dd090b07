//! Creating something exactly once, on an API that has no idempotency key.
//!
//! The intent is saved first, and its marker travels in the text. Whenever an earlier try may have arrived, the marker is
//! looked for before anything is sent.

use super::Forge;
use crate::error::Result;
use crate::github::wire::User;
use crate::github::{Answered, Failure, Marker, Repo};
use crate::model::Timestamp;
use crate::store::github::writes;
use serde::Serialize;
use serde::de::DeserializeOwned;

const MOST_SENDS: usize = 3;
/// Lists can lag behind a write, so one search proves nothing.
const SEARCHES: usize = 3;

/// How to recognise something that was sent to GitHub.
#[derive(Clone)]
pub(super) struct Trace {
    pub marker: String,
    /// By this machine's clock, it was not sent before.
    pub since: Timestamp,
    /// A try may have arrived unseen.
    pub in_doubt: bool,
    author: i64,
}

impl Trace {
    pub fn marker(&self) -> Marker {
        Marker { id: self.marker.clone(), ..Marker::default() }
    }

    /// Anyone can paste a marker, so the author counts too.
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
