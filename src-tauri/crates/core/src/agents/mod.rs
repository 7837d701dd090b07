//! Agent CLIs: a command for each, and one shape for what they answer.

pub mod prompts;
