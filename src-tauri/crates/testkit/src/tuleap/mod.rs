//! A fake Tuleap with the habits of the real one.
