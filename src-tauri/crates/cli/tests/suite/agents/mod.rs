//! Agents, the processes that they run in, and the sandbox.
