//! Orchai's plain data, its messages and its one error type. Nothing here does I/O.

#[cfg(feature = "sqlite")]
mod columns;
pub mod error;
pub mod message;
pub mod model;
