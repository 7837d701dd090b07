//! Prepares text for GitHub, where keywords can close issues and mentions notify people.

use crate::model::cut;
use crate::model::one_line;
use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// GitHub's limit is 65,536 characters, and the marker needs some of them.
const LONGEST_BODY: usize = 60_000;
const LONGEST_TITLE: usize = 250;

/// A keyword that closes an issue, or "solves", then the issue: by number, with its repository, or by address.
static SOLVES: LazyLock<Regex> = LazyLock::new(|| {
    let keyword = r"(?<keyword>close[sd]?|fix(?:e[sd])?|(?:re)?solve[sd]?)";
    let issue = r"(?<issue>(?<place>[\w.-]+/[\w.-]+#|https?://\S+?/(?:issues|pull)/|#|GH-)(?<number>\d+))";
    Regex::new(&format!(r"(?i)(?:\b|_){keyword}[*_:\s\[<]+{issue}")).expect("a valid pattern")
});

static MENTION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)(@|&#0*64;|&#x0*40;|&commat;)[a-z0-9&]").expect("a valid pattern"));

/// Makes an agent's text unable to close an issue or to notify anyone. It reads the same, and code keeps its `@`.
pub fn disable_keywords(text: &str) -> String {
    let text = SOLVES.replace_all(text, |found: &Captures| {
        let (whole, issue) = (&found[0], &found["issue"]);
        let keyword = whole[..whole.len() - issue.len()].trim_end_matches(['[', '<']);
        format!("{keyword}issue {}", &whole[keyword.len()..])
    });
    let is_code = |event: &Event| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<_> =
        Parser::new(&text).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, at)| at).collect();
    let quiet = MENTION.replace_all(&text, |found: &Captures| {
        let at = found.get_match().start();
        let is_inside_a_word = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        if is_inside_a_word || code.iter().any(|range| range.contains(&at)) {
            return found[0].to_owned();
        }
        // A word joiner, which has no width.
        format!("{}\u{2060}{}", &found[1], &found[0][found[1].len()..])
    });
    quiet.into_owned()
}

pub(super) fn says_it_solves(text: &str, site: &str, repository: &str, issue: u32) -> bool {
    let here = ["#".to_owned(), "GH-".to_owned(), format!("{repository}#"), format!("{site}/{repository}/issues/")];
    SOLVES.captures_iter(text).any(|found| {
        found["number"].parse() == Ok(issue) && here.iter().any(|place| place.eq_ignore_ascii_case(&found["place"]))
    })
}

pub(super) fn title(text: &str) -> String {
    cut(&disable_keywords(&one_line(text)), LONGEST_TITLE)
}

pub(super) fn body(text: &str) -> String {
    cut(text, LONGEST_BODY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_and_mentions_are_defused_once() {
        for (text, expected) in [
            ("Fixes #1, CLOSED: acme/shop#2", "Fixes issue #1, CLOSED: issue acme/shop#2"),
            ("**resolves**\nhttps://github.com/a/b/issues/3", "**resolves**\nissue https://github.com/a/b/issues/3"),
            ("fix [#4](x)", "fix issue [#4](x)"),
            ("ask @acme/team, `, &#64;lead", "ask @\u{2060}acme/team, `, &#64;\u{2060}lead"),
        ] {
            assert_eq!([disable_keywords(text), disable_keywords(expected)], [expected, expected]);
        }
    }

    #[test]
    fn code_addresses_and_plain_references_are_left_alone() {
        let text = "See #1, prefix #2, me@example.test and `@Override`.\n\n```\nimport '@scope/name'\n```";
        assert_eq!(disable_keywords(text), text);
    }

    #[test]
    fn only_this_issue_of_this_repository_counts_as_solved() {
        let solves = |text| says_it_solves(text, "https://github.com", "acme/shop", 12);
        assert!(
            ["closes #12.", "Fixed: Acme/Shop#12", "solves https://github.com/acme/shop/issues/12"]
                .into_iter()
                .all(solves)
        );
        assert!(!["closes #123", "see #12", "fixes acme/other#12", "fixes issue #12"].into_iter().any(solves));
    }
}
