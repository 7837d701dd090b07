//! What `doctor` found on the machine.
