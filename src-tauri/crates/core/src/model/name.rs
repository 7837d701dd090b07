//! Comparing names as people type them.

/// The form in which names are compared: blind to case, accents and extra spaces.
pub fn fold(name: &str) -> String {
    deunicode::deunicode(name).to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}
