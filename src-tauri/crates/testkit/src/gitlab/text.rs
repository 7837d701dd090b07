//! Text that acts: quick actions, and words that close issues.

use regex::Regex;
use std::sync::LazyLock;

const COMMANDS: &str = "approve assign assign_reviewer award cc clone close confidential copy_metadata \
    create_merge_request done draft due duplicate estimate label labels lock merge milestone move react ready reassign \
    rebase relabel relate remove_label remove_milestone reopen request_review shrug spend subscribe tableflip \
    target_branch title todo unapprove unassign unlabel unlock unsubscribe weight";

pub struct QuickAction {
    /// In lower case, without the slash.
    pub name: String,
    pub argument: String,
}

/// Splits a text into what GitLab keeps and the commands that it runs. Code, quote and HTML blocks hold no command.
pub fn extract_quick_actions(text: &str) -> (String, Vec<QuickAction>) {
    let text = text.replace('\r', "");
    let lines: Vec<_> = text.split('\n').collect();
    let (mut kept, mut actions, mut place) = (Vec::new(), Vec::new(), 0);
    while place < lines.len() {
        let length = block_length(&lines[place..]);
        match quick_action(lines[place]) {
            Some(action) => actions.push(action),
            None => kept.extend_from_slice(&lines[place..place + length]),
        }
        place += length;
    }
    (kept.join("\n").trim_end().trim_start_matches('\n').to_owned(), actions)
}

/// How many lines the block that starts here has. A block that is never closed protects nothing, so it has one.
fn block_length(lines: &[&str]) -> usize {
    let is_tag = |line: &str, start| line.starts_with(start) && line.ends_with('>');
    let closes = |line: &&str| match lines[0] {
        first if first.starts_with("```") => line.starts_with("```"),
        ">>>" => *line == ">>>",
        first => is_tag(first, "<") && is_tag(line, "</"),
    };
    let opens = lines[0].starts_with(['`', '>', '<']);
    opens.then(|| lines[1..].iter().position(closes)).flatten().map_or(1, |end| end + 2)
}

fn quick_action(line: &str) -> Option<QuickAction> {
    let line = line.strip_prefix('/')?.trim_end();
    let (name, argument) = line.split_once(' ').unwrap_or((line, ""));
    let name = name.to_lowercase();
    let is_known = COMMANDS.split(' ').any(|command| command == name);
    is_known.then(|| QuickAction { name, argument: argument.trim().to_owned() })
}

/// The issues of this project that a text closes. A reference is `#12`, `group/sub/shop#12` or the issue's address.
pub fn closed_issues(text: &str) -> Vec<u32> {
    const VERB: &str = "(?i:clos(?:e|es|ed|ing)|fix(?:|es|ed|ing)|resolv(?:e|es|ed|ing)|implement(?:|s|ed|ing))";
    const REFERENCE: &str = r"(?:(?:(?:group/)?(?:sub/)?shop)?#|https?://\S+/shop/(?:-/)?(?:issues|work_items)/)(\d+)";
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let phrase = format!(r"\b{VERB}:? +(?:(?:issues? +)?{REFERENCE} *,? *(?:and +)?)+");
        [&phrase, REFERENCE].map(|pattern| Regex::new(pattern).unwrap())
    });
    let [phrase, reference] = &*PATTERNS;
    let references = phrase.find_iter(text).flat_map(|found| reference.captures_iter(found.as_str()));
    references.filter_map(|found| found[1].parse().ok()).collect()
}
