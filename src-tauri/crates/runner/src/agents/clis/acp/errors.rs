//! Finds the cause of a failure in an agent's words. ACP has a code for a missing login, but none for a usage limit.

use super::super::cause::Cause;
use super::super::text;
use regex::Regex;
use serde_json::Value;
use std::sync::LazyLock;

const AUTHENTICATION_REQUIRED: i64 = -32000;

/// Reads a JSON-RPC error.
pub fn read(error: &Value) -> (Cause, String) {
    let (message, data) = (text(&error["message"]), &error["data"]);
    let details = [data, &data["details"], &data["message"]].into_iter().find_map(Value::as_str);
    let words = match details.filter(|details| !message.contains(details)) {
        Some(details) => format!("{message}: {details}"),
        None => message.to_owned(),
    };
    let cause = match (Cause::of_status(error["code"].as_u64()), cause_in(&words)) {
        (Cause::Other, Cause::Other) if error["code"] == AUTHENTICATION_REQUIRED => Cause::LoggedOut,
        (Cause::Other, cause) | (cause, _) => cause,
    };
    (cause, words)
}

pub fn cause_in(words: &str) -> Cause {
    static PATTERNS: LazyLock<[(Cause, Regex); 2]> = LazyLock::new(|| {
        let limit = concat!(
            r#"(^|[\s("])(402|429)\b|(rate|usage).?limit|too many requests|insufficient.(quota|balance|credits)"#,
            r"|(exceeded|exhausted|reached|hit) your .{0,30}(limit|quota|capacity)|quota.(exceeded|exhausted)",
            r"|out of credits|credit balance",
        );
        let login = concat!(
            r#"(^|[\s("])401\b|unauthori[sz]ed|authentication.(error|failed|required)|not logged in"#,
            r"|api.key (is )?(not valid|missing|invalid)|invalid (x-)?api.key",
        );
        [(Cause::UsageLimit, limit), (Cause::LoggedOut, login)]
            .map(|(cause, pattern)| (cause, Regex::new(&format!("(?i){pattern}")).expect("a valid pattern")))
    });
    PATTERNS.iter().find(|(_, pattern)| pattern.is_match(words)).map_or(Cause::Other, |(cause, _)| *cause)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_cause_is_found_in_the_code_or_in_the_words() {
        for (code, message, details, cause) in [
            (-32000, "Log in first", "", Cause::LoggedOut),
            (-32603, "Internal error", "401 Wrong key", Cause::LoggedOut),
            (-32000, "Authentication required: 403 You've reached your usage limit", "", Cause::UsageLimit),
            (429, "Try again later", "", Cause::UsageLimit),
            (-32603, "Internal error", "429 Slow down", Cause::UsageLimit),
            (-32603, "Can't connect to http://127.0.0.1:429/", "", Cause::Other),
            (-32603, "The prompt has 4290 tokens too many", "", Cause::Other),
        ] {
            let error = json!({"code": code, "message": message, "data": {"details": details}});
            assert_eq!(read(&error).0, cause, "{error}");
        }
    }
}
