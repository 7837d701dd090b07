//! Works out which service and which site an address belongs to. No request is made, so nothing is guessed from an
//! answer, and no secret goes to a site that the user has not named a service for.

use super::{Location, SERVICES, Service, http, named};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::message::msg;
use crate::model::Connection;
use crate::store::credentials;
use url::Url;

/// An address on a known site.
pub struct Address {
    pub service: &'static dyn Service,
    pub site: String,
    pub url: Url,
}

/// Reads an address as it is typed or pasted. It may be the one that a forge offers for cloning over SSH.
pub fn parse(typed: &str) -> Result<Url> {
    let as_web = typed.trim().strip_prefix("git@").map(|rest| rest.replacen(':', "/", 1));
    http::parse(as_web.as_deref().unwrap_or(typed), "web", msg!("address-hint"))
}

/// Finds the site of an address. One that is on no known site is an error.
pub fn resolve(cx: &Context, typed: &str) -> Result<Address> {
    let url = parse(typed)?;
    find(&cx.store.read(credentials::list)?, &url).ok_or_else(|| {
        let ids: Vec<_> = SERVICES.iter().map(|service| service.id()).collect();
        // The site may be under a sub-path, so the login needs the whole address.
        let hint = msg!("site-unknown-hint", services = ids.join("|"), site = http::base(&url));
        Error::invalid(msg!("site-unknown", site = http::origin(&url)), hint)
    })
}

/// Looks among the services' own hosts, then the stored logins, then the forms of address that give a service away.
pub fn find(connections: &[Connection], url: &Url) -> Option<Address> {
    let by = |site_of: fn(&dyn Service, &Url) -> Option<String>| {
        SERVICES.iter().find_map(|service| Some((*service, site_of(*service, url)?)))
    };
    let by_login = || {
        let holds = |it: &&Connection| [&it.site_url, &it.api_url].iter().any(|base| path_below(base, url).is_some());
        let connection = connections.iter().filter(holds).max_by_key(|connection| connection.site_url.len())?;
        Some((named(&connection.service).ok()?, connection.site_url.clone()))
    };
    let hosted = by(|service, url| service.hosted_site(url));
    let (service, site) = hosted.or_else(by_login).or_else(|| by(|service, url| service.recognize(url)))?;
    Some(Address { service, site, url: url.clone() })
}

/// The segments of the address that come after `base`. None if it is not under `base`.
pub(super) fn path_below(base: &str, url: &Url) -> Option<Vec<String>> {
    let base = Url::parse(base).ok().filter(|base| base.origin() == url.origin())?;
    let (prefix, path) = (http::segments(&base), http::segments(url));
    let is_below = path.len() >= prefix.len() && prefix.iter().zip(&path).all(|(a, b)| a.eq_ignore_ascii_case(b));
    is_below.then(|| path[prefix.len()..].to_vec())
}

impl Address {
    /// The tracker or the ticket that the address shows, if any.
    pub fn location(&self) -> Option<Location> {
        let path = path_below(&self.site, &self.url).unwrap_or_else(|| http::segments(&self.url));
        self.service.locate(&path.iter().map(String::as_str).collect::<Vec<_>>(), &self.url)
    }

    pub fn tracker(&self) -> Result<Location> {
        let [example, _] = self.service.examples(&self.site);
        self.location().ok_or_else(|| {
            Error::invalid(msg!("address-names-no-tracker"), msg!("address-names-no-tracker-hint", example))
        })
    }

    /// The location, and the id of the ticket there.
    pub fn ticket(&self) -> Result<(Location, String)> {
        let [_, example] = self.service.examples(&self.site);
        let found = self.location().and_then(|location| Some((location.clone(), location.ticket?)));
        found.ok_or_else(|| {
            Error::invalid(msg!("address-names-no-ticket"), msg!("address-names-no-ticket-hint", example))
        })
    }
}

/// The id of the ticket at an address. For a search, so the site may be one that Orchai is no longer logged in to.
pub fn ticket_at(connections: &[Connection], typed: &str) -> Option<String> {
    let url = parse(typed).ok()?;
    let on = |service: &&'static dyn Service| Address { service: *service, site: http::origin(&url), url: url.clone() };
    let candidates = find(connections, &url).map_or_else(|| SERVICES.iter().map(on).collect(), |known| vec![known]);
    candidates.iter().find_map(|address| address.location()?.ticket)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str) -> Option<String> {
        let address = find(&[], &parse(typed).unwrap())?;
        let Location { key, name, ticket } = address.location().unwrap_or_default();
        let parts = [Some(address.service.id().to_owned()), Some(address.site), key, name, ticket];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn pasted_addresses_name_their_service_site_tracker_and_ticket() {
        for (typed, expected) in [
            (" https://WWW.GitHub.com/acme/shop.git/ \n", "github https://github.com acme/shop"),
            ("git@github.com:acme/shop.git", "github https://github.com acme/shop"),
            ("github.com/acme/shop/issues?q=is%3Aopen", "github https://github.com acme/shop"),
            ("https://github.com/acme/shop/issues/12/#issuecomment-3", "github https://github.com acme/shop 12"),
            (
                "HTTPS://Track.Example.test:443/plugins/tracker?report=7&tracker=42/#top",
                "tuleap https://track.example.test 42",
            ),
            (
                "https://track.example.test/plugins/tracker/?tracker=42&aid=9#followup_3",
                "tuleap https://track.example.test 9",
            ),
            ("https://track.example.test/goto?key=art&val=9&group_id=101", "tuleap https://track.example.test 9"),
            ("https://gitlab.com/group/sub/app/-/work_items/7#note_1", "gitlab https://gitlab.com group/sub/app 7"),
            (
                "https://code.example.test/group/app/-/issues/?label_name[]=bug",
                "gitlab https://code.example.test group/app",
            ),
            ("https://codeberg.org/acme/shop/issues/3", "gitea https://codeberg.org acme/shop 3"),
            ("acme.atlassian.net/browse/shop-12?focusedId=1", "jira https://acme.atlassian.net SHOP SHOP-12"),
            (
                "https://acme.atlassian.net/jira/software/c/projects/SHOP/boards/1?selectedIssue=SHOP-3",
                "jira https://acme.atlassian.net SHOP SHOP-3",
            ),
            ("https://acme.atlassian.net/jira/software/projects/SHOP/list", "jira https://acme.atlassian.net SHOP"),
            ("https://tools.example.test/jira/browse/SHOP-12", "jira https://tools.example.test/jira SHOP SHOP-12"),
            (
                "https://acme.sentry.io/issues/?project=42&query=is%3Aunresolved",
                "sentry https://acme.sentry.io acme/42",
            ),
            (
                "https://sentry.io/organizations/acme/issues/501/events/latest/",
                "sentry https://acme.sentry.io acme 501",
            ),
            (
                "https://errors.example.test/organizations/acme/projects/shop/",
                "sentry https://errors.example.test acme/shop",
            ),
        ] {
            assert_eq!(read(typed).as_deref(), Some(expected), "{typed}");
        }
    }

    #[test]
    fn an_address_that_gives_no_service_away_is_not_guessed() {
        for typed in [
            "https://git.example.test/acme/shop/issues/3",
            "redmine.example.test/issues/7?tracker=2",
            "https://github.com.example.test/a/b",
        ] {
            assert_eq!(read(typed), None, "{typed}");
        }
    }

    #[test]
    fn plain_http_is_for_loopback_only_and_a_password_is_never_repeated() {
        assert!(parse("http://[::1]:8080/my/").is_ok());
        for refused in [
            "http://a.example.test",
            "http://localhost.example.test",
            "ftp://localhost",
            "",
            "https://me:hunter2@a.test",
        ] {
            assert!(!parse(refused).unwrap_err().to_string().contains("hunter2"), "{refused}");
        }
    }
}
