//! The HTTP proxy of a run with a limited network. It decides by the host's name, and never looks inside TLS.

use crate::host::Host;
use crate::model::HostRule;
use http_body_util::{Either, Empty, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper::{Method, Request, Response, StatusCode, Uri};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use std::fmt::Display;
use std::io;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::sync::mpsc;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// Why a request could not be passed on.
struct Failure(String);

impl<Cause: Display> From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self(cause.to_string())
    }
}

type Reply = Response<Either<Incoming, Full<Bytes>>>;
type Server = tokio_util::either::Either<TcpStream, TokioIo<Upgraded>>;

/// The hosts that a run may reach, and how to connect to them.
pub struct Routes {
    allowed: Vec<HostRule>,
    /// The user's own proxies, which the engine goes through in turn.
    upstream: Matcher,
    refusals: mpsc::Sender<String>,
}

impl Routes {
    pub fn new(host: &Host, allowed: Vec<HostRule>, refusals: mpsc::Sender<String>) -> Self {
        let variable = |name: &str| {
            let value = host.var(name).or_else(|| host.var(&name.to_lowercase()));
            value.unwrap_or_default().to_string_lossy().into_owned()
        };
        let upstream = Matcher::builder().all(variable("ALL_PROXY")).no(variable("NO_PROXY"));
        let upstream = upstream.http(variable("HTTP_PROXY")).https(variable("HTTPS_PROXY")).build();
        Self { allowed, upstream, refusals }
    }

    fn upstream(&self, scheme: &str, host: &str, port: u16) -> Result<Option<Intercept>, Failure> {
        match self.upstream.intercept(&format!("{scheme}://{host}:{port}").parse()?) {
            Some(proxy) if proxy.uri().scheme_str() != Some("http") => Err("your proxy is not an http:// one".into()),
            proxy => Ok(proxy),
        }
    }
}

/// Serves one connection. Each request on it is checked by itself.
pub async fn serve(client: TcpStream, routes: Arc<Routes>) -> io::Result<()> {
    let tunnel: Arc<Mutex<Option<(OnUpgrade, Server)>>> = Arc::default();
    let service = hyper::service::service_fn(|request| {
        let (routes, tunnel) = (routes.clone(), tunnel.clone());
        async move {
            let reply = answer(request, &routes, &tunnel).await;
            let failed =
                |Failure(cause)| text(StatusCode::BAD_GATEWAY, format!("Orchai could not reach the host: {cause}.\n"));
            io::Result::Ok(reply.unwrap_or_else(failed))
        }
    });
    client.set_nodelay(true)?;
    hyper::server::conn::http1::Builder::new()
        .serve_connection(TokioIo::new(client), service)
        .with_upgrades()
        .await
        .map_err(io::Error::other)?;
    let tunnel = tunnel.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some((client, mut server)) = tunnel {
        tokio::io::copy_bidirectional(&mut TokioIo::new(client.await.map_err(io::Error::other)?), &mut server).await?;
    }
    Ok(())
}

async fn answer(
    mut request: Request<Incoming>,
    routes: &Routes,
    tunnel: &Mutex<Option<(OnUpgrade, Server)>>,
) -> Result<Reply, Failure> {
    let (uri, is_tunnel) = (request.uri().clone(), request.method() == Method::CONNECT);
    let named = uri.host().filter(|_| is_tunnel || uri.scheme_str() == Some("http"));
    let host = HostRule::parse(named.ok_or("it must be asked for with CONNECT or an http:// address")?);
    let host =
        host.ok().map(|host| host.to_string()).filter(|host| !host.contains('*')).ok_or("it has no valid name")?;
    let port = uri.port_u16().unwrap_or(if is_tunnel { 443 } else { 80 });
    if !routes.allowed.iter().any(|rule| rule.matches(&host, port)) {
        let reply = text(StatusCode::FORBIDDEN, format!("Orchai does not let this project's runs reach {host}.\n"));
        let _ = routes.refusals.try_send(host);
        return Ok(reply);
    }

    let upstream = routes.upstream(if is_tunnel { "https" } else { "http" }, &host, port)?;
    let connecting = async {
        match upstream.as_ref().map(Intercept::uri) {
            Some(proxy) => Ok(TcpStream::connect(format!(
                "{}:{}",
                proxy.host().unwrap_or_default(),
                proxy.port_u16().unwrap_or(80)
            ))
            .await?),
            None => connect(&host, port).await,
        }
    };
    let stream = tokio::time::timeout(CONNECT_TIMEOUT, connecting).await??;
    stream.set_nodelay(true)?;
    if is_tunnel {
        let server = match &upstream {
            Some(proxy) => Server::Right(tunnel_through(proxy, stream, &format!("{host}:{port}")).await?),
            None => Server::Left(stream),
        };
        *tunnel.lock().unwrap_or_else(PoisonError::into_inner) = Some((hyper::upgrade::on(request), server));
        return Ok(text(StatusCode::OK, String::new()));
    }

    // Send the host that was checked, whatever the client's own `Host` header says.
    let authority = if port == 80 { host } else { format!("{host}:{port}") };
    request.headers_mut().insert(HOST, HeaderValue::from_str(&authority)?);
    let path = uri.path_and_query().map_or("/", |path| path.as_str());
    *request.uri_mut() = if upstream.is_some() { format!("http://{authority}{path}") } else { path.into() }.parse()?;
    Ok(send(stream, request, upstream.as_ref()).await?.map(Either::Left))
}

/// Resolves a host, checks its addresses, and connects to exactly those. A name must not resolve to this machine or to
/// a cloud's metadata service, unless it is `localhost` or an IP address.
async fn connect(host: &str, port: u16) -> Result<TcpStream, Failure> {
    let is_explicit = host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let resolved = tokio::net::lookup_host(format!("{host}:{port}")).await?;
    let addresses: Vec<_> = resolved.filter(|address| is_explicit || !is_local(address.ip())).collect();
    if addresses.is_empty() {
        return Err("its name leads to this machine, so its port has to be forwarded".into());
    }
    Ok(TcpStream::connect(&addresses[..]).await?)
}

fn is_local(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_loopback() || address.is_unspecified() || address.is_link_local(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unspecified() || address.is_unicast_link_local(),
    }
}

async fn tunnel_through(proxy: &Intercept, stream: TcpStream, target: &str) -> Result<TokioIo<Upgraded>, Failure> {
    let request = Request::connect(target.parse::<Uri>()?).header(HOST, target).body(Empty::<Bytes>::new())?;
    let response = send(stream, request, Some(proxy)).await?;
    if !response.status().is_success() {
        return Err(format!("your proxy answered {}", response.status()).into());
    }
    Ok(TokioIo::new(hyper::upgrade::on(response).await?))
}

async fn send<B>(
    stream: TcpStream,
    mut request: Request<B>,
    proxy: Option<&Intercept>,
) -> hyper::Result<Response<Incoming>>
where
    B: Body<Data = Bytes, Error: std::error::Error + Send + Sync + 'static> + Send + 'static,
{
    let headers = request.headers_mut();
    headers.remove("proxy-connection");
    headers.remove(PROXY_AUTHORIZATION);
    if let Some(login) = proxy.and_then(Intercept::basic_auth) {
        headers.insert(PROXY_AUTHORIZATION, login.clone());
    }
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    // It ends when the response is dropped.
    tokio::spawn(connection.with_upgrades());
    sender.send_request(request).await
}

fn text(status: StatusCode, text: String) -> Reply {
    let mut reply = Response::new(Either::Right(Full::from(text)));
    *reply.status_mut() = status;
    reply
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_a_local_address_is_known() {
        let local = ["127.8.0.1", "0.0.0.0", "169.254.1.1", "::1", "::", "::ffff:127.0.0.1", "fe80::1"];
        assert_eq!(local.map(|address| is_local(address.parse().unwrap())), [true; 7]);
        assert_eq!(["10.0.0.1", "2001:db8::1"].map(|address| is_local(address.parse().unwrap())), [false; 2]);
    }
}
