//! Tests of the state machine, on a simulated store with a clock of its own.

mod candidates;
mod investigations;
mod random;
mod steps;
mod store;
mod tables;
