//! GitHub and Telegram.
