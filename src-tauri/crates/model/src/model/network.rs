//! What a project's agents and commands may reach over the network.

use crate::error::{Error, Result};
use crate::message::msg;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::fmt;
use url::{Host, Url};

/// How many hosts, and how many ports, a project may list.
const MOST_LISTED: usize = 200;
/// Only root may listen on a lower port, and nothing in the sandbox is root.
const LOWEST_FORWARDED_PORT: u16 = 1024;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum NetworkAccess {
    #[default]
    Open,
    /// The agent's own hosts, the usual package registries, and the project's allowed hosts.
    Listed,
    /// The agent's own hosts.
    None,
}

impl NetworkAccess {
    pub fn parse(typed: &str) -> Result<Self> {
        let is_typed = |access: &Self| access.to_string().eq_ignore_ascii_case(typed.trim());
        [Self::Open, Self::Listed, Self::None].into_iter().find(is_typed).ok_or_else(|| {
            Error::invalid(
                msg!("network-access-invalid", typed = format!("{:?}", typed)),
                msg!("network-access-invalid-hint"),
            )
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct NetworkSettings {
    pub access: NetworkAccess,
    /// Each is a [`HostRule`].
    pub allowed_hosts: Vec<String>,
    /// Ports of this machine's loopback that a run reaches under the same number.
    pub forwarded_ports: Vec<u16>,
}

impl NetworkSettings {
    pub fn is_limited(&self) -> bool {
        self.access != NetworkAccess::Open
    }

    /// Whether two runs share this machine's ports, and so could collide on a port or in a local database.
    pub fn shares_ports(&self) -> bool {
        !self.is_limited() || !self.forwarded_ports.is_empty()
    }

    /// The project's own hosts, if its access lets a run reach them.
    pub fn rules(&self) -> impl Iterator<Item = HostRule> {
        let hosts = self.allowed_hosts.iter().filter(|_| self.access == NetworkAccess::Listed);
        hosts.filter_map(|host| HostRule::parse(host).ok())
    }

    /// Checks the lists, and puts them in their usual form. An allowed host such as `localhost:5432` becomes a
    /// forwarded port.
    pub fn tidy(mut self) -> Result<Self> {
        if self.allowed_hosts.len().max(self.forwarded_ports.len()) > MOST_LISTED {
            return Err(Error::invalid(
                msg!("network-list-too-long", most_listed = MOST_LISTED),
                msg!("network-list-too-long-hint"),
            ));
        }
        let typed = std::mem::take(&mut self.allowed_hosts);
        for host in typed.iter().flat_map(|text| text.split(',')).filter(|host| !host.trim().is_empty()) {
            let rule = HostRule::parse(host)?;
            match rule.local_port() {
                Some(port) => self.forwarded_ports.push(port),
                None if self.allowed_hosts.contains(&rule.to_string()) => {}
                None => self.allowed_hosts.push(rule.to_string()),
            }
        }
        self.forwarded_ports.sort_unstable();
        self.forwarded_ports.dedup();
        match self.forwarded_ports.first().filter(|port| **port < LOWEST_FORWARDED_PORT) {
            Some(port) => Err(Error::invalid(
                msg!("port-privileged", port),
                msg!("port-privileged-hint", lowest = LOWEST_FORWARDED_PORT),
            )),
            None => Ok(self),
        }
    }
}

/// Reads a port to forward, alone or in an address such as `localhost:5432`.
pub fn parse_port(typed: &str) -> Result<u16> {
    let in_address = || HostRule::parse(typed).ok()?.local_port();
    typed.trim().trim_start_matches(':').parse().ok().or_else(in_address).ok_or_else(|| {
        Error::invalid(msg!("port-invalid", typed = format!("{:.80}", typed)), msg!("port-invalid-hint"))
    })
}

/// A host that may be reached: `example.com`, `*.example.com` for all that is under it, or either with a port.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostRule {
    /// In lower case and in ASCII. An IPv6 address has its brackets.
    name: String,
    is_domain: bool,
    port: Option<u16>,
}

impl HostRule {
    /// Also reads a pasted address.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim().trim_matches(['"', '\'']);
        let address = typed.split_once("://").map_or(typed, |(_, rest)| rest);
        let in_domain = address.strip_prefix("*.").or_else(|| address.strip_prefix('.'));
        // A scheme with no usual port keeps whichever port was typed.
        let url = Url::parse(&format!("any://{}", in_domain.unwrap_or(address))).ok();
        let host = url.as_ref().and_then(|url| Host::parse(url.host_str()?.trim_end_matches('.')).ok());
        let is_plain = |name: &String| {
            name.len() <= 253 && name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_[]:".contains(c))
        };
        // The message does not repeat the text, since a pasted address may contain a password.
        let name = host
            .map(|host| host.to_string())
            .filter(is_plain)
            .ok_or_else(|| Error::invalid(msg!("host-invalid"), msg!("host-invalid-hint")))?;
        Ok(Self { name, is_domain: in_domain.is_some(), port: url.and_then(|url| url.port()) })
    }

    /// `host` is in lower case.
    pub fn matches(&self, host: &str, port: u16) -> bool {
        let is_under = host.strip_suffix(&self.name).is_some_and(|start| start.ends_with('.'));
        self.port.is_none_or(|own| own == port) && if self.is_domain { is_under } else { host == self.name }
    }

    /// Returns the rule's port if it names this machine. In a run, those names lead to the run's own loopback, so the
    /// port has to be forwarded.
    pub fn local_port(&self) -> Option<u16> {
        self.port.filter(|_| ["localhost", "127.0.0.1", "[::1]"].contains(&self.name.as_str()))
    }
}

impl fmt::Display for HostRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_domain { "*." } else { "" }, self.name)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(hosts: &[&str]) -> Result<NetworkSettings> {
        NetworkSettings { allowed_hosts: hosts.iter().map(|host| host.to_string()).collect(), ..Default::default() }
            .tidy()
    }

    #[test]
    fn a_host_is_the_same_however_it_is_typed_or_pasted() {
        let typed = [" Example.TEST. ", "https://me:secret@example.test/simple/", "example.test/,", "'example.test'"];
        assert_eq!(tidy(&typed).unwrap().allowed_hosts, ["example.test"]);
        let others = tidy(&["dépôt.test:443", ".example.test", "http://localhost:11434/v1", "[::2]"]).unwrap();
        assert_eq!(others.allowed_hosts, ["xn--dpt-bma0d.test:443", "*.example.test", "[::2]"]);
        assert_eq!(others.forwarded_ports, [11434]);
        for wrong in ["*", "a b", "a.*.test", "a.test:http", "$(id).test", "localhost:80"] {
            assert!(tidy(&[wrong]).is_err(), "{wrong}");
        }
        assert_eq!([" 5432", ":5432", "postgres://localhost:5432/db"].map(|it| parse_port(it).unwrap()), [5432; 3]);
        assert!(parse_port("db.test:5432").is_err());
    }

    #[test]
    fn a_rule_matches_whole_labels_only() {
        let matches = |rule: &str, host| HostRule::parse(rule).unwrap().matches(host, 443);
        assert!(matches("a.test", "a.test") && matches("*.a.test", "x.y.a.test") && matches("a.test:443", "a.test"));
        for (rule, host) in [("a.test", "x.a.test"), ("*.a.test", "xa.test"), ("a.test:80", "a.test")] {
            assert!(!matches(rule, host), "{rule} {host}");
        }
    }
}
