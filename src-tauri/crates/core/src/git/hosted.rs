//! A repository on a forge.

pub struct Hosted;
