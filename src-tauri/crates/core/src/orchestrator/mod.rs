//! Runs the queue.
