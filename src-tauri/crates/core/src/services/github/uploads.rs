//! Files that were uploaded to an issue. The API doesn't list them: they are links in its text.
//!
//! Strangers write those links, so only the addresses at which the site itself keeps uploads are fetched.

use super::address::PUBLIC_SITE;
use crate::services::{RemoteFile, http};
use percent_encoding::percent_decode_str;
use url::Url;

const PUBLIC_IMAGES: &str = "https://user-images.githubusercontent.com";

pub fn upload(link: &str, site: &str, repository: &str) -> Option<RemoteFile> {
    // Parsing resolves `..`, so the path that is checked is the one that is asked for.
    let url = Url::parse(link).ok().filter(|url| url.username().is_empty() && url.password().is_none())?;
    let segments: Vec<_> = url.path_segments()?.collect();
    let is_upload = match segments[..] {
        _ if http::origin(&url) != site => site == PUBLIC_SITE && http::origin(&url) == PUBLIC_IMAGES,
        ["user-attachments", "assets" | "files", _, ..] | ["storage", "user", _, ..] => true,
        [owner, name, "assets" | "files", _, ..] => format!("{owner}/{name}").eq_ignore_ascii_case(repository),
        _ => false,
    };
    let name = percent_decode_str(segments.last()?).decode_utf8_lossy().into_owned();
    is_upload.then(|| RemoteFile { id: link.to_owned(), name, size: None, address: url.to_string() })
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
