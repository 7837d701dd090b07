//! Downloads a file that is attached to a ticket.

use super::{Client, origin, read_up_to, unreachable};
use crate::error::{Error, ErrorCode, Result};
use crate::message::msg;
use reqwest::Response;
use reqwest::header::{CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION};
use url::Url;

const MOST_REDIRECTS: usize = 3;

/// Whether the first request of a download has the credential. A redirect never has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Withhold,
    /// Send it if the file is on the site or on its API.
    OnSite,
    /// The caller has checked that the address belongs to the service.
    Send,
}

impl Client {
    /// Downloads a file. Returns None if it is larger than `most` bytes.
    pub async fn download(&self, address: &str, token: Token, most: u64) -> Result<Option<Vec<u8>>> {
        let (site, limiter) = (self.site(), &self.session.rate_limiter);
        let refused =
            || Error::new(ErrorCode::Forbidden, msg!("download-refused", site), msg!("download-refused-hint"));
        let is_on_site =
            |url: &Url| origin(url) == limiter.origin || site.parse().is_ok_and(|site| origin(&site) == origin(url));
        let mut url = Url::parse(address).map_err(|_| refused())?;
        for hop in 0..=MOST_REDIRECTS {
            if url.scheme() != "https" && !is_on_site(&url) {
                break;
            }
            let mut request = limiter.http.get(url.clone());
            if hop == 0 && (token == Token::Send || (token == Token::OnSite && is_on_site(&url))) {
                request = limiter.dialect.authorize(request, &limiter.credential);
            }
            let response = request.send().await.map_err(|cause| unreachable(site, cause))?;
            if response.status().is_success() && !is_web_page(&response) {
                return read_up_to(response, most).await.map_err(|cause| unreachable(site, cause));
            }
            match response.headers().get(LOCATION).and_then(|target| url.join(target.to_str().ok()?).ok()) {
                Some(target) => url = target,
                None => break,
            }
        }
        Err(refused())
    }
}

/// Whether the answer is a page to show, such as a login form. An attached HTML file is sent as a download.
fn is_web_page(response: &Response) -> bool {
    let is_html = response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    is_html && !response.headers().contains_key(CONTENT_DISPOSITION)
}
