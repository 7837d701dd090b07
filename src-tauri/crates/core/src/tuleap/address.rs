//! Addresses as people paste them from a browser.

use crate::error::Result;
use crate::message::msg;
use crate::web;
use url::Url;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Tracker(i64),
    Artifact(u32),
    Other,
}

/// The site, as `https://host[:port]`, and what the address shows there.
pub fn parse(typed: &str) -> Result<(String, Page)> {
    let hint = msg!("tuleap-address-hint");
    let url = web::parse(typed, "Tuleap", hint)?;
    Ok((web::origin(&url), page(&url)))
}

pub fn site(typed: &str) -> Result<String> {
    Ok(parse(typed)?.0)
}

pub fn artifact_url(site: &str, id: u32) -> String {
    format!("{site}/plugins/tracker/?aid={id}")
}

fn page(url: &Url) -> Page {
    let parameter = |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
    let in_query = |name: &str| parameter(name)?.trim_end_matches('/').parse::<u32>().ok();
    let in_path = |name: &str| url.path_segments()?.skip_while(|segment| *segment != name).nth(1)?.parse::<u32>().ok();
    let referenced = || parameter("key").filter(|key| key == "art" || key == "artifact").and_then(|_| in_query("val"));
    let artifact = in_query("aid").or_else(|| in_path("artifacts")).or_else(referenced).map(Page::Artifact);
    artifact
        .or_else(|| in_query("tracker").or_else(|| in_path("trackers")).map(|id| Page::Tracker(id.into())))
        .unwrap_or(Page::Other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_addresses_name_the_same_site() {
        for (typed, page) in [
            ("tuleap.example.test", Page::Other),
            (" HTTPS://Tuleap.Example.test:443/ \n", Page::Other),
            ("https://tuleap.example.test/api/v1/", Page::Other),
            ("https://tuleap.example.test/plugins/tracker/?tracker=42", Page::Tracker(42)),
            ("https://tuleap.example.test/plugins/tracker?report=7&tracker=42/#top", Page::Tracker(42)),
            ("https://tuleap.example.test/api/trackers/42", Page::Tracker(42)),
            ("https://tuleap.example.test/plugins/tracker/?tracker=42&aid=9#followup_3", Page::Artifact(9)),
            ("https://tuleap.example.test/goto?key=art&val=9&group_id=101", Page::Artifact(9)),
        ] {
            assert_eq!(parse(typed), Ok(("https://tuleap.example.test".to_owned(), page)), "{typed}");
        }
    }

    #[test]
    fn plain_http_is_for_loopback_only() {
        assert_eq!(site("http://[::1]:8080/my/"), Ok("http://[::1]:8080".to_owned()));
        for refused in ["http://tuleap.example.test", "http://localhost.example.test", "ftp://localhost", ""] {
            assert!(site(refused).is_err(), "{refused}");
        }
    }

    #[test]
    fn a_password_in_the_address_is_refused_and_not_repeated() {
        let error = site("https://me:hunter2@tuleap.example.test").unwrap_err();
        assert!(!error.to_string().contains("hunter2"));
    }
}
