//! Finds the tickets that trackers hold for Orchai.

/// The tracker that was last read whole, kept for a while so that a filter can be tried as it is edited.
#[derive(Clone, Default)]
pub struct SurveyCache {}
