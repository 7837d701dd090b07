//! The marker: a hidden first line in everything that Orchai writes on a forge. Anyone can paste one, so always check
//! its author too.

use crate::model::{BranchName, CommitId, ReviewVerdict};
use serde::{Deserialize, Serialize};

const OPENING: &str = "<!-- orchai:";
const CLOSING: &str = " -->";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    pub id: String,
    /// On a sub-issue, the branch that its pull request goes into.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<BranchName>,
    /// On a review, the verdict. The forge itself may record only a comment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<ReviewVerdict>,
    /// On a review that is posted as a comment, the commit that was reviewed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<CommitId>,
}

impl Marker {
    /// Splits a body into its marker and the rest. A marker that is quoted further down doesn't count.
    pub fn split(body: &str) -> (Option<Self>, &str) {
        let body = body.trim();
        let parts = body.strip_prefix(OPENING).and_then(|rest| rest.split_once(CLOSING));
        let read = parts.and_then(|(json, rest)| Some((Some(serde_json::from_str(json).ok()?), rest.trim_start())));
        read.unwrap_or((None, body))
    }

    pub fn above(&self, text: &str) -> String {
        let json = serde_json::json!(self).to_string().replace('>', "\\u003e");
        format!("{OPENING}{json}{CLOSING}\n\n{text}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_survives_any_branch_name_and_hides_one_in_the_text() {
        let marker = Marker { id: "1".to_owned(), branch: Some("a-->b\"é".into()), ..Marker::default() };
        let forged = Marker { id: "2".to_owned(), ..Marker::default() }.above("text");
        assert_eq!(Marker::split(&marker.above(&forged)), (Some(marker), &*forged));
        assert_eq!(Marker::split(&format!("> {forged}")).0, None);
    }
}
