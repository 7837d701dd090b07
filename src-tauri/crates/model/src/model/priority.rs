//! One scale for the priorities of all trackers, each of which has labels of its own.

use super::fold;
use crate::error::{Error, Result};
use crate::message::msg;
use regex::Regex;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    Critical,
    High,
    Medium,
    Low,
}

/// The usual labels of each level, in English, French and Russian, as `fold` spells them. Words come before numbers,
/// because "1 - Ordinary" is the lowest severity on Tuleap and "P1" is a high priority elsewhere.
static LABELS: LazyLock<Vec<(Priority, Regex)>> = LazyLock::new(|| {
    use Priority::{Critical, High, Low, Medium};
    [
        (Low, r"\b(non|not|no|pas|peu)[ -](urgent|criti|block|bloqu|important)"),
        (Critical, r"\b(criti|block|bloqu|urgen|highest|very high|tres (haut|elev)|immedia|showstop|kriti|blok|sroch)"),
        (High, r"\b(high|major|majeur|haut|elev|important|sever[e]\b|grave|vysok|vazhn)"),
        (Medium, r"\b(medium|mid\b|normal|moder|moyen|ordina|sredn|obychn)"),
        (Low, r"\b(low|minor|mineur|bas\b|basse|faible|trivial|cosmeti|nice|nizk|neznach)"),
        (Critical, r"\b(p|prio\w*\W*)0\b|^[89]$"),
        (High, r"\b(p|prio\w*\W*)1\b|^[567]$"),
        (Medium, r"\b(p|prio\w*\W*)2\b|^[234]$"),
        (Low, r"\b(p|prio\w*\W*)[3-9]\b|^1$"),
    ]
    .map(|(level, pattern)| (level, Regex::new(pattern).expect("a valid pattern")))
    .into()
});

impl Priority {
    /// The level that a tracker's label means. A digit alone is a Tuleap severity, where 9 is the worst.
    pub fn of_label(label: &str) -> Option<Self> {
        let label = fold(label).replace('_', " ");
        LABELS.iter().find(|(_, pattern)| pattern.is_match(&label)).map(|(level, _)| *level)
    }

    pub fn parse(typed: &str) -> Result<Self> {
        Self::of_label(typed)
            .ok_or_else(|| Error::invalid(msg!("priority-unknown", typed), msg!("priority-unknown-hint")))
    }

    /// The place in the order of importance. A ticket with no priority comes before one that was judged low.
    pub fn rank(level: Option<Self>) -> u8 {
        match level {
            Some(Self::Critical) => 0,
            Some(Self::High) => 1,
            Some(Self::Medium) => 2,
            None => 3,
            Some(Self::Low) => 4,
        }
    }

    pub fn of_rank(rank: u8) -> Option<Self> {
        [Self::Critical, Self::High, Self::Medium, Self::Low].into_iter().find(|level| Self::rank(Some(*level)) == rank)
    }
}

#[cfg(test)]
mod tests {
    use super::Priority::{self, Critical, High, Low, Medium};

    #[test]
    fn the_labels_of_real_trackers_are_put_on_one_scale() {
        let labels = [
            (Some(Critical), &["9 - Critical", "Bloquant", "Highest", "priority/critical-urgent", "P0", "8"][..]),
            (Some(High), &["5 - Major", "ÉLEVÉE", "prio:high", "priority/important-soon", "priority: 1", "Высокий"]),
            (Some(Medium), &["1 - Ordinary", "Normale", "P2", "priority_medium", "3"]),
            (Some(Low), &["Minor", "Basse", "Lowest", "P3", "Not urgent", "Non bloquant", "p1-low"]),
            (None, &["", "None", "Severity", "Database", "12"]),
        ];
        for (level, labels) in labels {
            for label in labels {
                assert_eq!(Priority::of_label(label), level, "{label}");
            }
        }
    }
}
