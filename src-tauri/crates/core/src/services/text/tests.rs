use super::*;

/// What each service acts on, written from its documentation or its source.
fn triggers() -> Vec<(&'static str, Regex)> {
    [
        ("GitHub closes", r"(?i)\b(close[sd]?|fix(e[sd])?|resolve[sd]?):?\s+([\w.-]+/[\w.-]+)?(#\d|GH-\d|https?://\S+/issues/\d)"),
        ("GitLab closes", r"(?i)\b(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|implement(s|ed|ing)?):? +(issues? +)?([\w/.-]*#\d|https?://\S+/issues/\d|(?-i:[A-Z][A-Z0-9_]+-\d))"),
        ("Gitea closes or reopens", r"(?i)(^|[\s(\[])(close[sd]?|fix(e[sd])?|resolve[sd]?|reopen(s|ed)?):? ([\w.-]+/[\w.-]+)?[#!]\d"),
        ("Tuleap closes", r"(?i)(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|implement(s|ed|ing)?):?\s+\w+\s#\d"),
        ("Linear closes", r"(?i)\b(clos(e[sd]?|ing)|fix(e[sd]|ing)?|resolv(e[sd]?|ing)|complet(e[sd]?|ing)):?\s+([a-z]+-\d|https://linear)"),
        ("Sentry resolves", r"\b(?i:fix(es|ed)?|resolve[sd]?|close[sd]?):?\s+[A-Z0-9_]+-[A-Z0-9]+"),
        ("a forge or Tuleap mentions", r"(^|[^A-Za-z0-9])@[A-Za-z0-9_.]"),
        ("an entity mentions", r"(?i)(&#0*64;|&#x0*40;|&commat;)[a-z]"),
        ("Linear mentions", r"https://linear\.app/\w+/profiles/"),
        ("GitLab runs a quick action", r"(?mi)^/(close|assign|label|merge|shrug)"),
        ("an image is fetched", r"(?i)!\[|<(img|video|iframe|picture)\b"),
        ("a marker is forged", r"<!-- orchai:"),
    ]
    .map(|(name, trigger)| (name, pattern(trigger)))
    .into()
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "Fixes ", "fix", "CLOSED: ", "closing ", "resolves", "Implements ", "completed ", "reopens ", "issue ", "issues ",
    "art ", "user_story ", "art #2", "#12", "!3", "acme/shop#4", "group/sub/app#5", "GH-6", "SHOP-7", "eng-8", "WEB-1A",
    "https://forge.test/a/b/-/issues/9", "https://linear.app/acme/profiles/lead", "@", "@lead", "@_bot", "&#64;", "&commat;",
    "lead", "/close", "/Assign ", "/", "![", "!", "[", "](https://x.test/a.png)", "<img src=x>", "<", "VIDEO ",
    "<!-- orchai:", " ", " ", "\n", "\n", "\r", "\r\n", "\t", "`", "```", "> ", "**", "_", "(", ":", "é", "ſ", "\\", ", and ",
];

#[test]
fn no_text_acts_on_any_service_and_every_text_looks_the_same() {
    let (mut rng, triggers) = (fastrand::Rng::with_seed(2026), triggers());
    let mut met = vec![0; triggers.len()];
    for _ in 0..6000 {
        let text: String = (0..rng.usize(1..14)).map(|_| *rng.choice(PIECES).unwrap()).collect();
        let inert = make_inert(&text);
        for ((name, trigger), met) in triggers.iter().zip(&mut met) {
            *met += usize::from(trigger.is_match(&text));
            assert!(!trigger.is_match(&inert), "{name}: {text:?} became {inert:?}");
        }
        assert_eq!(inert.replace(JOINER, ""), text.replace('\r', ""));
        assert_eq!(make_inert(&inert), inert, "{text:?}");
    }
    assert!(met.iter().all(|count| *count >= 5), "every trigger must have been tried: {met:?}");
}

#[test]
fn ordinary_words_and_code_are_left_alone() {
    let text = "The fix rounds the total. See #1 and me@example.test.\n\n```\nlet a: Vec<Item> = b / c; // !done\n```";
    assert_eq!(make_inert(text), text);
}
