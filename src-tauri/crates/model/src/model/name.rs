//! Comparing names as people type them.

use crate::model::one_line;

/// Normalizes a name for comparison, ignoring case, accents and extra spaces.
pub fn fold(name: &str) -> String {
    one_line(&deunicode::deunicode(name).to_lowercase())
}
