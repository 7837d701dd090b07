//! A ticket's way from the queue to a reviewed fix, driven from the terminal.

mod attempts;
mod disk_faults;
mod fallback;
mod full_disk;
mod large;
mod left_out;
mod limits;
mod lists;
mod not_the_ticket;
mod obstacles;
mod pruning;
mod quota;
mod records;
mod sharing;
pub mod shop;
mod tracked;
