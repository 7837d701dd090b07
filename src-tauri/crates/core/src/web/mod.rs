//! What the clients of remote services share: which addresses a secret may be sent to, and how.

mod backoff;
mod json;
mod limits;
mod tls;

pub use backoff::Backoff;
pub use json::parse_json;
pub use limits::{ListBudget, read_answer, read_up_to};

use crate::error::{Error, ErrorCode, Result};
use crate::model::Timestamp;
use chrono::DateTime;
use reqwest::header::{DATE, HeaderMap};
use reqwest::{ClientBuilder, redirect};
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::{Host, Url};

/// Reads an address as it is typed or pasted. `service` names what it belongs to, as in "GitHub".
pub fn parse(typed: &str, service: &str, hint: &str) -> Result<Url> {
    let typed = typed.trim();
    let complete = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
    // No message repeats the text, which may be a secret pasted in the wrong place.
    let url = Url::parse(&complete)
        .map_err(|cause| Error::invalid(format!("The {service} address can't be read: {cause}."), hint))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::invalid("The address holds a login or a password.", "Leave out the part before the @."));
    }
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_loopback(&url) => Ok(url),
        "http" => Err(Error::invalid(
            "Plain http would show your credential to the network.",
            "Use the site's https address.",
        )),
        _ => Err(Error::invalid(format!("The {service} address is not a web address."), hint)),
    }
}

/// `https://host[:port]`
pub fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

/// The address without its query or trailing slash, for paths to be added to.
pub fn base(url: &Url) -> String {
    format!("{}{}", origin(url), url.path().trim_end_matches('/'))
}

pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// A client that follows no redirect, which could carry a secret to wherever it points. It trusts the
/// certificates in `ca_file` as well as the system's.
pub fn client(
    site: &str,
    ca_file: Option<&Path>,
    adjust: impl FnOnce(ClientBuilder) -> ClientBuilder,
) -> Result<reqwest::Client> {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("Orchai/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(Duration::from_secs(15))
        .timeout(Duration::from_secs(120));
    if site.parse().is_ok_and(|url| is_loopback(&url)) {
        builder = builder.no_proxy();
    }
    // Reading the system's certificates is most of what a client costs to make.
    if site.starts_with("http:") {
        builder = builder.tls_certs_only([]);
    }
    if let Some(ca_file) = ca_file {
        builder = builder.tls_backend_preconfigured(tls::trusting(ca_file)?);
    }
    adjust(builder).build().map_err(|cause| {
        Error::new(
            ErrorCode::UntrustedCertificate,
            format!("The system's certificates could not be loaded: {}.", root_cause(&cause)),
            "Install them (the ca-certificates package).",
        )
    })
}

/// A typed path to a PEM file, made absolute so that it can be stored. An empty path is none.
pub fn ca_file(typed: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let absolute = typed.filter(|path| !path.as_os_str().is_empty()).map(std::path::absolute).transpose();
    absolute.map_err(|cause| Error::io("locate the PEM file", &cause))
}

/// Like [`unreachable`], for a service whose login takes a CA file.
pub fn unreachable_or_untrusted(site: &str, cause: reqwest::Error) -> Error {
    if !tls::is_about_a_certificate(&cause) {
        return unreachable(site, cause);
    }
    Error::new(
        ErrorCode::UntrustedCertificate,
        format!("The certificate of {site} is not trusted: {}.", root_cause(&cause)),
        "Log in with a PEM file (--ca-file) of your organisation's authority, or of the site's own certificate.",
    )
}

/// For a "not found" or a "forbidden" that is not in the service's own format. It says nothing about the ticket.
pub fn answered_by_proxy(site: &str, status: u16) -> Error {
    Error::new(
        ErrorCode::Unreachable,
        format!("{site} answered with status {status}, on a page that is not from its API."),
        "A proxy may be answering in its place. Check the address, and try again later.",
    )
}

/// Leaves out the request's address, which may hold a secret.
pub fn unreachable(site: &str, cause: reqwest::Error) -> Error {
    Error::new(
        ErrorCode::Unreachable,
        format!("{site} can't be reached: {}.", root_cause(&cause.without_url())),
        "Check the address, your network or VPN, and your proxy settings.",
    )
}

/// The server's clock when it answered.
pub fn date(headers: &HeaderMap) -> Option<Timestamp> {
    Some(Timestamp(DateTime::parse_from_rfc2822(headers.get(DATE)?.to_str().ok()?).ok()?.to_utc()))
}

pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
