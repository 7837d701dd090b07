//! The stored GitHub data: accounts, cached answers and writes.

pub mod accounts;
pub mod answers;
pub mod writes;
