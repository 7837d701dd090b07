//! Finds the forge that a project's git remote leads to. It makes no request.

use super::{SERVICES, Service, sites};
use crate::context::Context;
use crate::error::{Error, ErrorCode, Result};
use crate::git::Repository;
use crate::host::Host;
use crate::message::msg;
use crate::model::{Connection, ForgeRef, Project};
use crate::process::find_program;
use crate::process::tool::{Input, Tool};
use crate::store::{credentials, projects};
use std::process::Command;
use std::time::Duration;
use url::Url;

/// The forge of a project. The error says why it has none.
pub async fn forge_of(cx: &Context, project: &Project) -> Result<ForgeRef> {
    let (remote, connections) = (&project.settings.remote, cx.store.read(credentials::list)?);
    let mut is_mixed = false;
    let mut host = None;
    for addresses in Repository::of(&cx.host, project).await?.remote_addresses(remote).await? {
        let mut forges = Vec::new();
        for url in addresses.iter().map(|address| parse(address)) {
            host = host.or_else(|| Some(url.as_ref()?.host_str()?.to_owned()));
            forges.push(match url {
                Some(url) => forge_at_alias(&cx.host, &connections, url).await,
                None => None,
            });
        }
        let is_first =
            |other: &Option<ForgeRef>| forges[0].as_ref().zip(other.as_ref()).is_some_and(|(a, b)| is_same(a, b));
        if forges.iter().all(is_first)
            && let Some(Some(forge)) = forges.first()
        {
            return Ok(forge.clone());
        }
        is_mixed |= forges.iter().any(Option::is_some);
    }
    let project = &project.name;
    Err(match host {
        _ if is_mixed => Error::new(
            ErrorCode::RemoteMismatch,
            msg!("remote-is-mixed", remote, project),
            msg!("remote-is-mixed-hint"),
        ),
        Some(host) => Error::invalid(msg!("remote-is-unknown", remote, project, host), msg!("no-forge-hint")),
        None => Error::invalid(msg!("remote-is-not-hosted", remote, project), msg!("no-forge-hint")),
    })
}

/// Looks at the project's remote again, and stores what it finds, so that tickets offer the right actions.
pub async fn refresh(cx: &Context, project: &Project) -> Result<ForgeRef> {
    let found = forge_of(cx, project).await;
    // A repository that can't be read now says nothing about its remote.
    let is_known = found
        .as_ref()
        .err()
        .is_none_or(|error| matches!(error.code, ErrorCode::InvalidInput | ErrorCode::RemoteMismatch));
    if is_known && found.as_ref().ok() != project.forge.as_ref() {
        cx.store.write(|db| projects::set_forge(db, &project.id, found.as_ref().ok()))?;
    }
    found
}

pub async fn refresh_all(cx: &Context) -> Result<()> {
    for project in cx.store.read(projects::list)? {
        if let Err(error) = refresh(cx, &project).await {
            tracing::debug!(project = project.name, ?error, "the project has no forge");
        }
    }
    Ok(())
}

fn is_same(one: &ForgeRef, other: &ForgeRef) -> bool {
    one.site_url == other.site_url && one.repository.eq_ignore_ascii_case(&other.repository)
}

/// Reads a remote's address. None for a folder.
fn parse(address: &str) -> Option<Url> {
    let url: Url = match address.split_once(':')? {
        _ if address.contains("://") => address.parse().ok()?,
        (host, _) if host.len() == 1 || host.contains('/') => return None,
        (host, path) => format!("ssh://{host}/{}", path.trim_start_matches('/')).parse().ok()?,
    };
    url.has_host().then_some(url)
}

/// Like [`forge_at`], and the host may be a name from the user's SSH settings.
async fn forge_at_alias(host: &Host, connections: &[Connection], mut url: Url) -> Option<ForgeRef> {
    if let Some(forge) = forge_at(connections, &url) {
        return Some(forge);
    }
    let alias = url.host_str().filter(|_| url.scheme().contains("ssh") && !connections.is_empty())?;
    let mut command = Command::new(find_program(host, "ssh", &host.data_dir)?);
    // It prints the settings for that name, and connects to nothing.
    command.args(["-G", "--", alias]).current_dir(&host.data_dir).env_clear().envs(&host.env);
    let tool = Tool { command, input: Input::Bytes(Vec::new()), deadline: Duration::from_secs(10) };
    let settings = String::from_utf8(tool.run(&|_| ()).await.ok()?.stdout).ok()?;
    url.set_host(settings.lines().find_map(|line| line.strip_prefix("hostname "))).ok()?;
    forge_at(connections, &url)
}

fn forge_at(connections: &[Connection], url: &Url) -> Option<ForgeRef> {
    let (service, site, path) = match url.scheme() {
        "http" | "https" => {
            let address = sites::find(connections, url)?;
            let path = sites::path_below(&address.site, url).unwrap_or_else(|| super::http::segments(url));
            (address.service, address.site, path)
        }
        _ => {
            let (service, site) = site_on_ssh_host(connections, &url.host_str()?.to_lowercase())?;
            (service, site, super::http::segments(url))
        }
    };
    let path = path.join("/");
    let repository = service.repository_at(path.strip_suffix(".git").unwrap_or(&path)).to_owned();
    let features = service.info().forge.filter(|_| repository.contains('/'))?;
    Some(ForgeRef { service: service.id().into(), site_url: site, repository, features })
}

/// SSH has a port of its own, no sub-path, and sometimes a host of its own beside the site's.
fn site_on_ssh_host(connections: &[Connection], host: &str) -> Option<(&'static dyn Service, String)> {
    let parent = ["ssh.", "altssh.", "git."].iter().find_map(|prefix| host.strip_prefix(prefix));
    let forges = || SERVICES.iter().copied().filter(|service| service.info().forge.is_some());
    [host].into_iter().chain(parent).find_map(|host| {
        let is_there = |it: &&Connection| Url::parse(&it.site_url).is_ok_and(|site| site.host_str() == Some(host));
        let logged_in = connections.iter().filter(is_there).find_map(|connection| {
            Some((forges().find(|service| connection.service == service.id())?, connection.site_url.clone()))
        });
        let url = Url::parse(&format!("https://{host}")).ok()?;
        logged_in.or_else(|| forges().find_map(|service| Some((service, service.hosted_site(&url)?))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{AccountRole, Timestamp};

    fn connection(service: &str, site: &str) -> Connection {
        Connection {
            service: service.into(),
            site_url: site.to_owned(),
            api_url: site.to_owned(),
            role: AccountRole::Main,
            login: String::new(),
            username: None,
            from_gh: false,
            ca_file: None,
            rejected_at: None,
            updated_at: Timestamp::now(),
        }
    }

    #[test]
    fn a_remote_leads_to_its_forge_over_ssh_or_https_and_under_a_path() {
        let connections = [
            connection("jira", "https://tools.example.test/jira"),
            connection("gitlab", "https://tools.example.test/code"),
            connection("gitea", "https://tea.example.test:3000"),
            connection("tuleap", "https://track.example.test"),
        ];
        let forge =
            |remote| forge_at(&connections, &parse(remote)?).map(|it| format!("{} {}", it.service.0, it.repository));
        for (remote, expected) in [
            ("https://me@github.com/Acme/Shop/", "github Acme/Shop"),
            ("ssh://git@ssh.github.com:443/acme/shop", "github acme/shop"),
            ("git@gitlab.com:group/sub/app.git", "gitlab group/sub/app"),
            ("https://oauth2:secret@tools.example.test/code/group/app.git", "gitlab group/app"),
            ("git@Tools.Example.test:code/app.git", "gitlab code/app"),
            ("ssh://git@tea.example.test:2222/acme/shop.git", "gitea acme/shop"),
            ("https://track.example.test/plugins/git/billing/tools/app.git", "tuleap billing/tools/app"),
            ("ssh://gitolite@track.example.test/billing/app.git", "tuleap billing/app"),
        ] {
            assert_eq!(forge(remote).as_deref(), Some(expected), "{remote}");
        }
        for other in [
            "/acme/shop",
            r"C:\code\shop",
            "file:///a/b",
            "git@example.test:a/b",
            "https://tools.example.test/jira/a/b",
            "https://tea.example.test/a/b",
        ] {
            assert_eq!(forge(other), None, "{other}");
        }
    }
}
