//! A fake Telegram.
