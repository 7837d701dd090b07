//! Comparing names as people type them.

use crate::model::one_line;

/// The form in which names are compared: blind to case, accents and extra spaces.
pub fn fold(name: &str) -> String {
    one_line(&deunicode::deunicode(name).to_lowercase())
}
