//! How much Orchai reads from a service. The limits are far above real use, and stop an answer or a list that never
//! ends.

use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use bytesize::{ByteSize, MIB};
use reqwest::Response;
use std::time::{Duration, Instant};

/// Counted after decompression.
const LARGEST_ANSWER: u64 = 32 * MIB;
/// A parsed value takes far more memory than its text, so the number of values has a limit of its own.
const MOST_VALUES: usize = 1_000_000;
const MOST_PAGES: usize = 2000;
const MOST_ITEMS: usize = 200_000;
const LARGEST_LIST: u64 = 512 * MIB;
/// All of a ticket's comments go into a prompt.
const LARGEST_COMMENT_LIST: u64 = 32 * MIB;
/// Longer than an hourly rate limit, which a poll may have to wait for.
const LONGEST_LIST: Duration = Duration::from_secs(90 * 60);

/// Reads the body of an API's answer, within the limits.
pub async fn read_answer(site: &str, response: Response) -> Result<Vec<u8>> {
    let too_large = |limit: String| {
        Error::new(ErrorCode::AnswerTooLarge, msg!("answer-too-large", site, limit), msg!("answer-too-large-hint"))
    };
    match read_up_to(response, LARGEST_ANSWER).await.map_err(|cause| super::unreachable(site, cause))? {
        None => Err(too_large(ByteSize(LARGEST_ANSWER).to_string())),
        Some(body) if body.len() > MOST_VALUES && count_values(&body) > MOST_VALUES => {
            Err(too_large(format!("{MOST_VALUES} values")))
        }
        Some(body) => Ok(body),
    }
}

/// Reads a body, or returns None as soon as it is known to have more than `most` bytes.
pub async fn read_up_to(mut response: Response, most: u64) -> reqwest::Result<Option<Vec<u8>>> {
    if response.content_length().is_some_and(|length| length > most) {
        return Ok(None);
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if (body.len() + chunk.len()) as u64 > most {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

/// Counts the keys and values of a JSON text without parsing it: each one comes after a punctuation mark.
fn count_values(json: &[u8]) -> usize {
    let (mut count, mut in_string, mut escaped) = (0, false, false);
    for byte in json {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b',' | b':' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// Counts what a list of several pages has cost so far.
pub struct ListBudget<'a> {
    site: &'a str,
    most_bytes: u64,
    started: Instant,
    pages: usize,
    items: usize,
    bytes: u64,
}

impl<'a> ListBudget<'a> {
    pub fn new(site: &'a str) -> Self {
        Self { site, most_bytes: LARGEST_LIST, started: Instant::now(), pages: 0, items: 0, bytes: 0 }
    }

    pub fn for_comments(site: &'a str) -> Self {
        Self { most_bytes: LARGEST_COMMENT_LIST, ..Self::new(site) }
    }

    /// Fails at once if the length that the server announces could never be read.
    pub fn check_total(&self, items: usize) -> Result<()> {
        if items > MOST_ITEMS { Err(self.exceeded(format!("{MOST_ITEMS} items"))) } else { Ok(()) }
    }

    /// Counts one page, and fails if the list is now over a limit.
    pub fn add_page(&mut self, items: usize, bytes: usize) -> Result<()> {
        self.pages += 1;
        self.items += items;
        self.bytes += bytes as u64;
        self.check_total(self.items)?;
        if self.pages > MOST_PAGES {
            Err(self.exceeded(format!("{MOST_PAGES} pages")))
        } else if self.bytes > self.most_bytes {
            Err(self.exceeded(ByteSize(self.most_bytes).to_string()))
        } else if self.started.elapsed() > LONGEST_LIST {
            Err(self.exceeded(humantime::format_duration(LONGEST_LIST).to_string()))
        } else {
            Ok(())
        }
    }

    fn exceeded(&self, limit: String) -> Error {
        Error::new(
            ErrorCode::TrackerFailed,
            msg!("list-too-large", site = self.site, limit),
            msg!("list-too-large-hint"),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_inside_a_text_is_not_counted() {
        assert_eq!(count_values(br#"{"a": ["x,y:\"[{", "\\", 1]}"#), 5);
    }

    #[test]
    fn a_list_stops_at_whichever_limit_it_reaches_first() {
        let pages_read =
            |mut budget: ListBudget, items, bytes| (0..).take_while(|_| budget.add_page(items, bytes).is_ok()).count();
        assert_eq!(pages_read(ListBudget::new("site"), 0, 2), MOST_PAGES);
        assert_eq!(pages_read(ListBudget::new("site"), 1000, 2), 200);
        assert_eq!(pages_read(ListBudget::new("site"), 1, 16 << 20), 32);
        assert_eq!(pages_read(ListBudget::for_comments("site"), 1, 16 << 20), 2);
    }
}
