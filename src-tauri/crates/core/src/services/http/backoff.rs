//! Waiting between requests to a remote service. Every repeated request goes through [`Backoff`].

use crate::host::Host;
use backon::{ExponentialBuilder, Retryable};
use std::time::Duration;

/// Sets the shortest wait, in milliseconds. Every longer wait is a multiple of it.
const UNIT_VARIABLE: &str = "ORCHAI_BACKOFF_MS";
const DEFAULT_UNIT: Duration = Duration::from_secs(1);
const LONGEST_UNIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy)]
pub struct Backoff {
    pub unit: Duration,
}

impl Backoff {
    pub fn of(host: &Host) -> Self {
        let millis = host.var(UNIT_VARIABLE).and_then(|value| value.to_str()?.trim().parse().ok());
        Self { unit: millis.map_or(DEFAULT_UNIT, Duration::from_millis).min(LONGEST_UNIT) }
    }

    /// Makes a request up to `tries` times, for as long as `should_retry` accepts its error. It waits one unit before
    /// the second try, then two, then four, and so on.
    pub async fn retry<T, E, F: Future<Output = Result<T, E>>>(
        self,
        tries: usize,
        request: impl FnMut() -> F,
        should_retry: impl FnMut(&E) -> bool,
    ) -> Result<T, E> {
        let waits = ExponentialBuilder::new().with_min_delay(self.unit).without_max_delay();
        request.retry(waits.with_max_times(tries.saturating_sub(1))).when(should_retry).await
    }

    /// Reads up to `tries` times, until `read` finds something. An error ends it at once.
    pub async fn poll<T, E, F: Future<Output = Result<Option<T>, E>>>(
        self,
        tries: usize,
        mut read: impl FnMut() -> F,
    ) -> Result<Option<T>, E> {
        // `Err(None)` stands for "not found yet".
        let find = || futures_util::FutureExt::map(read(), |found| found.map_err(Some)?.ok_or(None));
        match self.retry(tries, find, Option::is_none).await {
            Ok(found) => Ok(Some(found)),
            Err(None) => Ok(None),
            Err(Some(error)) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::future::ready;

    const QUICK: Backoff = Backoff { unit: Duration::from_millis(1) };

    /// The result of `retry` over scripted answers, and how many of them it did not use.
    async fn retried(answers: &[Result<u8, &'static str>]) -> (Result<u8, &'static str>, usize) {
        let mut answers = answers.iter().copied();
        let result = QUICK.retry(3, || ready(answers.next().unwrap()), |error| *error == "busy").await;
        (result, answers.len())
    }

    #[tokio::test]
    async fn only_an_accepted_error_is_retried_and_only_so_often() {
        assert_eq!(retried(&[Err("busy"), Ok(1), Ok(2)]).await, (Ok(1), 1));
        assert_eq!(retried(&[Err("refused"), Ok(1)]).await, (Err("refused"), 1));
        assert_eq!(retried(&[Err("busy"), Err("busy"), Err("busy"), Ok(1)]).await, (Err("busy"), 1));
    }

    #[tokio::test]
    async fn polling_ends_with_the_first_find_or_error_or_with_nothing() {
        for (answers, expected) in [
            ([Ok(None), Ok(Some(1)), Ok(Some(2))], Ok(Some(1))),
            ([Ok(None), Err("refused"), Ok(Some(2))], Err("refused")),
            ([Ok(None), Ok(None), Ok(None)], Ok(None)),
        ] {
            let mut answers = answers.into_iter();
            assert_eq!(QUICK.poll(3, || ready(answers.next().unwrap())).await, expected);
        }
    }
}
