//! What is kept of GitHub: accounts, answers and writes.

pub mod accounts;
pub mod answers;
pub mod writes;
