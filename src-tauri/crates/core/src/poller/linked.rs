//! Finds the ticket that a commit's message refers to.

use super::intake;
use crate::context::Context;
use crate::error::Result;
use crate::model::{ProjectId, TicketContent};
use crate::services::login::{self, OnRateLimit};
use crate::store::trackers;
use regex::Regex;
use std::sync::LazyLock;

/// How many of a message's references are looked up.
const MOST_REFERENCES: usize = 3;

pub struct LinkedTicket {
    /// Only the title and the description, since comments, fields and files may tell how it was fixed.
    pub content: TicketContent,
    /// False if they are today's, which someone may have edited after the fix.
    pub is_as_filed: bool,
}

/// Reads the first ticket that the message refers to, on the project's trackers. Nobody reads it before an agent does,
/// so its reporter must be trusted.
pub async fn linked_ticket(cx: &Context, project_id: &ProjectId, message: &str) -> Result<Option<LinkedTicket>> {
    let references = references(message);
    for watched in cx.store.read(|db| trackers::list(db, Some(project_id)))?.iter().filter(|_| !references.is_empty()) {
        let tracker = login::open_tracker(cx, &watched.reference(), OnRateLimit::Fail).await?;
        for id in references.iter().take(MOST_REFERENCES) {
            // A reference may be meant for another tracker, whose ids this one refuses.
            if let Some(item) = tracker.read(id).await.ok().flatten().filter(|item| !item.has_moved)
                && intake::is_trusted(&watched.config(), &*tracker, &item).await?
            {
                let as_filed = tracker.as_filed(&item).await?;
                let current = TicketContent { title: item.title, description: item.description, ..Default::default() };
                return Ok(Some(LinkedTicket {
                    is_as_filed: as_filed.is_some(),
                    content: as_filed.unwrap_or(current),
                }));
            }
        }
    }
    Ok(None)
}

/// The ids in `#12`, `art #12`, `SHOP-12` and a ticket's address.
fn references(message: &str) -> Vec<&str> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:(?:^|[\s(\[,:])#|/issues/|[?&]aid=)(\d+)\b|\b([A-Z][A-Z\d]+-\d+)\b").expect("a valid pattern")
    });
    REFERENCE.captures_iter(message).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str())).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn references_are_found_as_people_write_them() {
        let message = "Fix art #12 (#13), SHOP-7\n\nSee https://x.test/a/b/issues/14, other/repo#9 and &#38;";
        assert_eq!(super::references(message), ["12", "13", "SHOP-7", "14"]);
    }
}
