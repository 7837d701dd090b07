//! Parses GitHub addresses, as people paste them from a browser or from `git remote`.

use crate::error::{Error, Result};
use crate::message::msg;
use crate::web;
use url::Url;

pub const PUBLIC_SITE: &str = "https://github.com";

/// A repository, or an issue in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page {
    /// `owner/name`
    pub repository: String,
    pub issue: Option<u32>,
}

/// `https://host[:port]`
pub fn site(typed: &str) -> Result<String> {
    Ok(web::origin(&parse(typed)?))
}

/// Returns the API address of a site. An address with a path, or on loopback, is assumed to be the API address already.
pub fn api(typed: Option<&str>) -> Result<String> {
    let url = parse(typed.filter(|typed| !typed.trim().is_empty()).unwrap_or(PUBLIC_SITE))?;
    let host = url.host_str().unwrap_or_default();
    let cloud_site = host.strip_prefix("api.").unwrap_or(host);
    Ok(if cloud_site == "github.com" || cloud_site.ends_with(".ghe.com") {
        format!("https://api.{cloud_site}")
    } else if url.path() != "/" || web::is_loopback(&url) || host != cloud_site {
        web::base(&url)
    } else {
        format!("{}/api/v3", web::origin(&url))
    })
}

/// The name by which `gh` knows the site that has this API.
pub fn gh_host(api: &str) -> Result<String> {
    let url = parse(api)?;
    Ok(url.authority().strip_prefix("api.").unwrap_or(url.authority()).to_owned())
}

pub fn page(typed: &str) -> Result<Page> {
    let url = parse(typed)?;
    let segments: Vec<_> = url.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let [owner, name, rest @ ..] = &segments[..] else {
        return Err(Error::invalid(msg!("address-names-no-repository"), msg!("github-address-hint")));
    };
    let issue = match rest {
        ["issues" | "pull", number, ..] => number.parse().ok(),
        _ => None,
    };
    Ok(Page { repository: format!("{owner}/{}", name.strip_suffix(".git").unwrap_or(name)), issue })
}

/// Whether a git remote is the repository `owner/name` of `site`, over HTTPS or SSH.
pub fn is_remote_of(remote: &str, site: &str, repository: &str) -> bool {
    let (Some(remote), Ok(site)) = (remote_url(remote), Url::parse(site)) else { return false };
    let path = remote.path().trim_matches('/');
    let host = remote.host_str().unwrap_or_default().to_lowercase();
    let host = ["www.", "ssh."].iter().find_map(|prefix| host.strip_prefix(prefix)).unwrap_or(&host);
    Some(host) == site.host_str() && path.strip_suffix(".git").unwrap_or(path).eq_ignore_ascii_case(repository)
}

fn remote_url(remote: &str) -> Option<Url> {
    if remote.contains("://") {
        return remote.parse().ok();
    }
    let (host, path) = remote.split_once(':')?;
    format!("ssh://{host}/{}", path.trim_start_matches('/')).parse().ok()
}

fn parse(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    // The address that GitHub offers for cloning over SSH.
    let as_web = typed.strip_prefix("git@").map(|rest| rest.replacen(':', "/", 1));
    let mut url = web::parse(as_web.as_deref().unwrap_or(typed), "GitHub", msg!("github-address-hint"))?;
    if url.host_str() == Some("www.github.com") {
        url.set_host(Some("github.com")).map_err(Error::internal)?;
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pasted_addresses_name_the_same_repository() {
        for (typed, issue) in [
            ("github.com/acme/shop", None),
            (" https://WWW.GitHub.com/acme/shop.git/ \n", None),
            ("git@github.com:acme/shop.git", None),
            ("https://github.com/acme/shop/issues?q=is%3Aopen", None),
            ("https://github.com/acme/shop/issues/12/#issuecomment-3", Some(12)),
        ] {
            assert_eq!(site(typed).as_deref(), Ok(PUBLIC_SITE), "{typed}");
            assert_eq!(page(typed), Ok(Page { repository: "acme/shop".to_owned(), issue }), "{typed}");
        }
    }

    #[test]
    fn a_site_leads_to_its_api() {
        for (typed, expected, gh) in [
            (None, "https://api.github.com", "github.com"),
            (Some("https://github.com/acme/shop"), "https://api.github.com", "github.com"),
            (Some("acme.ghe.com"), "https://api.acme.ghe.com", "acme.ghe.com"),
            (Some("git.example.test/"), "https://git.example.test/api/v3", "git.example.test"),
            (Some("https://git.example.test/api/v3/"), "https://git.example.test/api/v3", "git.example.test"),
            (Some("http://127.0.0.1:8080/"), "http://127.0.0.1:8080", "127.0.0.1:8080"),
        ] {
            assert_eq!(api(typed).as_deref(), Ok(expected));
            assert_eq!(gh_host(expected).as_deref(), Ok(gh));
        }
        assert!(api(Some("http://git.example.test")).is_err());
    }

    #[test]
    fn a_remote_matches_by_host_and_name() {
        let matches = |remote| is_remote_of(remote, PUBLIC_SITE, "acme/shop");
        for same in
            ["https://me@github.com/Acme/Shop/", "git@github.com:acme/shop.git", "ssh://ssh.github.com:443/acme/shop"]
        {
            assert!(matches(same), "{same}");
        }
        for other in
            ["https://github.com/me/shop", "git@example.test:acme/shop", "/acme/shop", "https://github.com/acme/shop2"]
        {
            assert!(!matches(other), "{other}");
        }
    }
}
