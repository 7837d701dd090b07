//! The record of calls to the fake GitHub, and the faults that a test can inject.

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Call {
    /// The method and the route inside the repository, with `N` for a number: `POST issues`, `PUT pulls/N/merge`,
    /// `GET repository`. A push is `POST git-receive-pack`.
    pub name: String,
    /// Whether the call changes something.
    pub writes: bool,
    /// The HTTP status of the answer, or 0 until there is one.
    pub status: u16,
    /// It used up quota, as every call to the API does that is not answered 304.
    pub counted: bool,
    pub(super) exchange: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// Performs the request, then closes the connection without a reply.
    LoseReply,
    /// Performs the request, then answers 502.
    FailAfter,
    /// Does nothing, and answers this status and message.
    Refuse(u16, &'static str),
    /// Does nothing, and never answers: the test kills the caller.
    HoldBefore,
    /// Performs the request, and never answers.
    HoldAfter,
    /// Does nothing, and a proxy answers this status with a page of its own.
    ProxyPage(u16),
    /// The answer continues forever.
    Endless,
    /// 403 with no quota left, for so many seconds.
    PrimaryLimit(u32),
    /// 429 with `retry-after`, for so many seconds.
    SecondaryLimit(u32),
}
