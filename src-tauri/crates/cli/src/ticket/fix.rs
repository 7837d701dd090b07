//! `orchai ticket apply`, `undo`, `diff` and `discard`.
