//! Calls, and what can go wrong with one.

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Call {
    /// The method and the route inside the repository, with `N` for a number: `POST issues`, `PUT pulls/N/merge`,
    /// `GET repository`. A push is `POST git-receive-pack`.
    pub name: String,
    /// It changes something.
    pub writes: bool,
    /// 0 until it is answered.
    pub status: u16,
    /// It used up quota, as every call to the API does that is not answered 304.
    pub counted: bool,
    pub(super) exchange: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Does it, then closes the connection.
    LoseReply,
    /// Does it, then answers 502.
    FailAfter,
    /// Does nothing, and answers this status and message.
    Refuse(u16, &'static str),
    /// Does nothing, and never answers: the test kills the caller.
    HoldBefore,
    /// Does it, and never answers.
    HoldAfter,
    /// Does nothing, and a proxy answers this status with a page of its own.
    ProxyPage(u16),
    /// The answer goes on for ever.
    Endless,
    /// 403 with no quota left, for so many seconds.
    PrimaryLimit(u32),
    /// 429 with `retry-after`, for so many seconds.
    SecondaryLimit(u32),
}
