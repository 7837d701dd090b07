//! Serves routes on loopback from a thread of its own, so that synchronous and asynchronous tests can both use it.

use crate::latency::{self, Latency};
use axum::Router;
use axum_server::tls_rustls::RustlsConfig;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use tokio::sync::oneshot;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transport {
    Plain,
    /// TLS, with a certificate from an authority that no system knows.
    PrivateCa,
    /// TLS, with the kind of certificate that `openssl req -x509` makes: its own authority.
    SelfSigned,
}

/// The state of a fake, which both its server and the test use.
pub struct Shared<State>(Arc<Mutex<State>>);

impl<State> Shared<State> {
    pub fn new(state: State) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<State> Clone for Shared<State> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

pub struct Server {
    pub url: String,
    pub latency: Latency,
    pub certificate: Option<String>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

struct Identity {
    to_trust: String,
    certificate: String,
    key: String,
}

impl Server {
    pub fn start(routes: Router, transport: Transport) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        listener.set_nonblocking(true).unwrap();
        let identity = identity(transport);
        let url = format!("{}://{}", if identity.is_some() { "https" } else { "http" }, listener.local_addr().unwrap());
        let certificate = identity.as_ref().map(|identity| identity.to_trust.clone());
        let latency = Latency::default();
        let routes = routes.layer(axum::middleware::from_fn_with_state(latency.clone(), latency::delay));
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.spawn(serve(listener, routes, identity));
            let _ = runtime.block_on(stopped);
        });
        Self { url, latency, certificate, running: Some((stop, thread)) }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// A body that never ends, and whose length is not announced.
pub fn endless_body() -> axum::body::Body {
    static SPACES: [u8; 1 << 16] = [b' '; 1 << 16];
    axum::body::Body::from_stream(futures_util::stream::repeat(Ok::<_, std::convert::Infallible>(SPACES.as_slice())))
}

async fn serve(listener: TcpListener, routes: Router, identity: Option<Identity>) -> std::io::Result<()> {
    let service = routes.into_make_service();
    let Some(Identity { certificate, key, .. }) = identity else {
        return axum_server::from_tcp(listener)?.serve(service).await;
    };
    let tls = RustlsConfig::from_pem(certificate.into(), key.into()).await?;
    axum_server::from_tcp_rustls(listener, tls)?.serve(service).await
}

fn identity(transport: Transport) -> Option<Identity> {
    let for_loopback = || CertificateParams::new(["127.0.0.1".to_owned(), "localhost".to_owned()]).unwrap();
    let as_authority = |mut params: CertificateParams| {
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "Test authority");
        CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
    };
    match transport {
        Transport::Plain => None,
        Transport::PrivateCa => {
            let (authority, key) = (as_authority(CertificateParams::default()), KeyPair::generate().unwrap());
            let certificate = for_loopback().signed_by(&key, &authority).unwrap().pem();
            Some(Identity { to_trust: authority.pem(), certificate, key: key.serialize_pem() })
        }
        Transport::SelfSigned => {
            let own = as_authority(for_loopback());
            Some(Identity { to_trust: own.pem(), certificate: own.pem(), key: own.key().serialize_pem() })
        }
    }
}
