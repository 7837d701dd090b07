//! Files that were uploaded to an issue. The API doesn't list them: they are links in its text.
//!
//! Strangers write those links, so only the addresses at which the site itself keeps uploads are fetched.

use super::Repo;
use super::address::PUBLIC_SITE;
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use crate::model::TicketContent;
use crate::web;
use percent_encoding::percent_decode_str;
use regex::Regex;
use reqwest::header::LOCATION;
use secrecy::ExposeSecret;
use std::collections::HashSet;
use std::sync::LazyLock;
use url::Url;

const MOST_REDIRECTS: usize = 3;
const PUBLIC_IMAGES: &str = "https://user-images.githubusercontent.com";

static LINK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"https?://[^\s<>"'`()\[\]]*[^\s<>"'`()\[\].,;:!?]"#).expect("a valid pattern"));

pub struct Upload {
    /// As it is written in the text.
    pub link: String,
    pub name: String,
    url: Url,
}

impl Repo {
    /// The uploads that a ticket's description and comments link to, each once.
    pub fn uploads(&self, content: &TicketContent) -> Vec<Upload> {
        let texts = [&content.description].into_iter().chain(content.comments.iter().map(|comment| &comment.body));
        let mut seen = HashSet::new();
        let links = texts.flat_map(|text| LINK.find_iter(text)).map(|link| link.as_str());
        let links = links.filter(|link| seen.insert(*link));
        links.filter_map(|link| upload(link, self.client.site(), &self.details.full_name)).collect()
    }

    /// Downloads an upload. Returns None if it is larger than `most` bytes.
    pub async fn download(&self, upload: &Upload, most: u64) -> Result<Option<Vec<u8>>> {
        let (site, mut url) = (self.client.site(), upload.url.clone());
        for hop in 0..=MOST_REDIRECTS {
            let mut request = self.client.http().get(url.clone());
            // A public repository's uploads need no token. With one, a stranger could link to a private repository's.
            if hop == 0 && self.details.private && web::origin(&url) == site {
                request = request.bearer_auth(self.client.token().expose_secret());
            }
            let response = request.send().await.map_err(|cause| web::unreachable(site, cause))?;
            if response.status().is_success() {
                return web::read_up_to(response, most).await.map_err(|cause| web::unreachable(site, cause));
            }
            let target = response.headers().get(LOCATION).and_then(|target| url.join(target.to_str().ok()?).ok());
            let is_safe = |target: &Url| target.scheme() == "https" || web::origin(target) == site;
            match target.filter(|target| is_safe(target) && !target.path().starts_with("/login")) {
                Some(target) => url = target,
                None => break,
            }
        }
        Err(Error::new(ErrorCode::Forbidden, msg!("github-upload-refused"), msg!("github-upload-refused-hint")))
    }
}

fn upload(link: &str, site: &str, repository: &str) -> Option<Upload> {
    // Parsing resolves `..`, so the path that is checked is the one that is asked for.
    let url = Url::parse(link).ok().filter(|url| url.username().is_empty() && url.password().is_none())?;
    let segments: Vec<_> = url.path_segments()?.collect();
    let is_upload = match segments[..] {
        _ if web::origin(&url) != site => site == PUBLIC_SITE && web::origin(&url) == PUBLIC_IMAGES,
        ["user-attachments", "assets" | "files", _, ..] | ["storage", "user", _, ..] => true,
        [owner, name, "assets" | "files", _, ..] => format!("{owner}/{name}").eq_ignore_ascii_case(repository),
        _ => false,
    };
    let name = percent_decode_str(segments.last()?).decode_utf8_lossy().into_owned();
    is_upload.then(|| Upload { link: link.to_owned(), name, url })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_places_where_the_site_keeps_uploads_count() {
        let name = |link| upload(link, PUBLIC_SITE, "acme/shop").map(|upload| upload.name);
        assert_eq!(name("https://github.com/user-attachments/files/7/my%20log.txt").unwrap(), "my log.txt");
        assert_eq!(name("https://github.com/Acme/Shop/assets/1/2f").unwrap(), "2f");
        assert_eq!(name("https://user-images.githubusercontent.com/1/a.png").unwrap(), "a.png");
        for other in [
            "https://github.com/acme/other/files/7/log.txt",
            "https://github.com/user-attachments/files/../../acme/shop/archive/main.zip",
            "https://github.com.example.test/user-attachments/assets/2f",
            "https://github.com@example.test/user-attachments/assets/2f",
            "http://github.com/user-attachments/assets/2f",
        ] {
            assert_eq!(name(other), None, "{other}");
        }
    }
}
