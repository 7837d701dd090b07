//! A ticket's way from the queue to a reviewed fix, driven from the terminal.

mod conflicts;
mod crashes;
mod errands;
mod feedback;
mod fixing;
mod limits;
mod lists;
mod pruning;
mod records;
mod sharing;
pub mod shop;
mod tracked;
