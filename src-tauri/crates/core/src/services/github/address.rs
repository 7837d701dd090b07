//! Where GitHub's sites and their APIs are.

use crate::services::{http, is_on_domain};
use url::Url;

pub const PUBLIC_SITE: &str = "https://github.com";

/// The site of an address on github.com, or on an enterprise's own subdomain of ghe.com.
pub fn hosted_site(url: &Url) -> Option<String> {
    let host = url.host_str()?;
    let host = ["www.", "api."].iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(host);
    (host == "github.com" || is_on_domain(url, "ghe.com")).then(|| format!("https://{host}"))
}

/// Where the API may be. An address with a path, on loopback or on a host named `api` may be the API's already.
pub fn apis(url: &Url) -> Vec<String> {
    if let Some(site) = hosted_site(url) {
        return vec![site.replacen("://", "://api.", 1)];
    }
    let is_api = url.path().starts_with("/api/") || url.host_str().is_some_and(|host| host.starts_with("api."));
    let may_be_api = is_api || url.path() != "/" || http::is_loopback(url);
    let usual = (!is_api).then(|| format!("{}/api/v3", http::origin(url)));
    may_be_api.then(|| http::base(url)).into_iter().chain(usual).collect()
}

/// The name by which `gh` knows the site that has this API.
pub fn gh_host(api: &Url) -> &str {
    api.authority().strip_prefix("api.").unwrap_or(api.authority())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::services::sites::parse;

    #[test]
    fn a_site_leads_to_its_api() {
        for (typed, expected, gh) in [
            ("https://github.com/acme/shop", "https://api.github.com", "github.com"),
            ("acme.ghe.com", "https://api.acme.ghe.com", "acme.ghe.com"),
            ("git.example.test/", "https://git.example.test/api/v3", "git.example.test"),
            ("https://git.example.test/acme/shop", "https://git.example.test/api/v3", "git.example.test"),
            ("http://127.0.0.1:8080/api/v3/", "http://127.0.0.1:8080/api/v3", "127.0.0.1:8080"),
        ] {
            assert_eq!(apis(&parse(typed).unwrap()).last().unwrap(), expected);
            assert_eq!(gh_host(&expected.parse().unwrap()), gh);
        }
    }
}
