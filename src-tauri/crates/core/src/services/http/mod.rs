//! What the clients of all services share: addresses, certificates, paging, limits on size, backoff, rate limits and
//! writes that happen exactly once.

mod backoff;
mod client;
mod dialect;
mod download;
mod failure;
mod json;
mod limits;
mod marker;
mod once;
mod rate_limiter;
mod reply;
mod tls;

pub use backoff::Backoff;
pub use client::{Cacheable, Client, Session};
pub use dialect::{Credential, Dialect, Rules};
pub use download::Token;
pub use failure::{Answered, Failure, Refusal};
pub use json::parse_json;
pub use limits::{ListBudget, read_answer, read_up_to};
pub use marker::Marker;
pub use once::Trace;
pub use rate_limiter::Request;
pub use reply::Reply;

use crate::error::{Error, ErrorCode, Result};
use crate::message::{Message, msg};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use reqwest::{ClientBuilder, redirect};
use std::path::{Path, PathBuf};
use std::time::Duration;
use url::{Host, Url};

/// Reads an address as it is typed or pasted. `service` names what it belongs to, as in "GitHub".
pub fn parse(typed: &str, service: &str, hint: Message) -> Result<Url> {
    let typed = typed.trim();
    let complete = if typed.contains("://") { typed.to_owned() } else { format!("https://{typed}") };
    // No message repeats the text, which may be a secret pasted in the wrong place.
    let url = Url::parse(&complete).map_err(|cause| {
        Error::invalid(msg!("address-unreadable", service, cause = cause.to_string()), hint.clone())
    })?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Error::invalid(msg!("address-has-credential"), msg!("address-has-credential-hint")));
    }
    match url.scheme() {
        "https" => Ok(url),
        "http" if is_loopback(&url) => Ok(url),
        "http" => Err(Error::invalid(msg!("address-plain-http"), msg!("address-plain-http-hint"))),
        _ => Err(Error::invalid(msg!("address-not-web", service), hint)),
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

/// The parts of an address's path, decoded, without empty ones.
pub fn segments(url: &Url) -> Vec<String> {
    let parts = url.path().split('/').filter(|segment| !segment.is_empty());
    parts.map(|segment| percent_decode_str(segment).decode_utf8_lossy().into_owned()).collect()
}

/// The value of a parameter in an address's query.
pub fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.trim_end_matches('/').to_owned())
}

/// Encodes a text as one part of a path, or as the value of a parameter.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

/// Builds an HTTP client. It follows no redirect, which could send a secret to another host. It trusts the certificates
/// in `ca_file` as well as the system's.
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
            msg!("certificates-missing", cause = root_cause(&cause)),
            msg!("certificates-missing-hint"),
        )
        .with_cause(cause.without_url())
    })
}

/// A typed path to a PEM file, made absolute so that it can be stored. An empty path is none.
pub fn ca_file(typed: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let absolute = typed.filter(|path| !path.as_os_str().is_empty()).map(std::path::absolute).transpose();
    absolute.map_err(|cause| Error::io(msg!("action-locate-pem-file"), cause))
}

/// Like [`unreachable`], for a service whose login takes a CA file.
pub fn unreachable_or_untrusted(site: &str, cause: reqwest::Error) -> Error {
    let cause = cause.without_url();
    if !matches!(tls::error_behind(&cause), Some(rustls::Error::InvalidCertificate(_))) {
        return unreachable(site, cause);
    }
    Error::new(
        ErrorCode::UntrustedCertificate,
        msg!("certificate-untrusted", site, cause = root_cause(&cause)),
        msg!("certificate-untrusted-hint"),
    )
    .with_cause(cause)
}

/// For a "not found" or a "forbidden" that is not in the service's own format. It says nothing about the ticket.
pub fn answered_by_proxy(site: &str, status: u16) -> Error {
    Error::new(ErrorCode::Unreachable, msg!("answer-not-from-api", site, status), msg!("answer-not-from-api-hint"))
}

/// The error for a service that can't be reached. It leaves out the request's address, which may contain a secret.
pub fn unreachable(site: &str, cause: reqwest::Error) -> Error {
    let cause = cause.without_url();
    if matches!(tls::error_behind(&cause), Some(rustls::Error::InvalidMessage(_))) {
        let hint = match site.parse() {
            Ok(url) if is_loopback(&url) => {
                msg!("site-not-https-local-hint", address = site.replacen("https", "http", 1))
            }
            _ => msg!("site-not-https-hint"),
        };
        return Error::new(ErrorCode::Unreachable, msg!("site-not-https", site), hint).with_cause(cause);
    }
    let message = msg!("site-unreachable", site, cause = root_cause(&cause));
    Error::new(ErrorCode::Unreachable, message, msg!("site-unreachable-hint")).with_cause(cause)
}

pub fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_cause_of_a_failed_request_is_kept_without_its_address() {
        let server = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let site = format!("http://{}", server.local_addr().unwrap());
        let request = client(&site, None, |builder| builder).unwrap().get(format!("{site}/bot123:SECRET")).send();
        let (answer, ()) = tokio::join!(request, async { drop(server.accept().await) });
        let error = unreachable(&site, answer.unwrap_err());
        assert!(std::error::Error::source(&error).is_some_and(|cause| cause.is::<reqwest::Error>()));
        assert!(!format!("{error:?}").contains("SECRET"), "{error:?}");
    }
}
