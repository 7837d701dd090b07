//! Limits what a sandboxed run can reach.
//!
//! The run has a network of its own, with nothing but a loopback. Its first process listens there, for a proxy and for
//! each forwarded port, hands those listeners to the engine, and then becomes the run's program. So every connection
//! that leaves the run is made by the engine, and a program that ignores the proxy variables reaches nothing.

mod handover;
mod proxy;

pub use handover::run_helper_if_asked;

use super::{Environment, Launch, OnActivity, SandboxPolicy};
use crate::host::Host;
use crate::model::{Activity, HostRule, NetworkAccess};
use futures_util::future::join_all;
use std::collections::BTreeSet;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// Where the usual package managers download from.
const REGISTRIES: &str = "registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com nodejs.org jsr.io npm.jsr.io \
    pypi.org files.pythonhosted.org conda.anaconda.org repo.anaconda.com \
    crates.io index.crates.io static.crates.io static.rust-lang.org proxy.golang.org sum.golang.org \
    repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org services.gradle.org \
    packagist.org repo.packagist.org rubygems.org index.rubygems.org api.nuget.org repo.hex.pm builds.hex.pm pub.dev";

/// How many connections a run may have open on one listener. More of them wait.
const MOST_CONNECTIONS: usize = 128;
/// How many refused hosts are reported for one run.
const MOST_REFUSALS: usize = 20;

/// The engine's side of one run's network: the proxy and the forwarded ports.
pub struct Gateway {
    receiver: handover::Receiver,
    routes: Arc<proxy::Routes>,
    refusals: mpsc::Receiver<String>,
    unreported: Vec<HostRule>,
}

impl Gateway {
    /// Makes `launch` hand its listeners over before it starts. `folder` is one that the run can read.
    pub fn prepare(
        host: &Host,
        sandbox_policy: &SandboxPolicy,
        folder: &Path,
        launch: &mut Launch,
    ) -> io::Result<Self> {
        let (settings, needs) = (&sandbox_policy.network, &launch.needs);
        let registries = REGISTRIES.split(' ').filter(|_| settings.access == NetworkAccess::Listed);
        let rules = |names: Vec<&str>| Vec::from_iter(names.into_iter().filter_map(|name| HostRule::parse(name).ok()));
        let mut allowed = rules(registries.chain(needs.hosts.iter().map(String::as_str)).collect());
        allowed.extend(settings.rules());
        let local_ports = allowed.iter().filter_map(HostRule::local_port);
        let ports: BTreeSet<_> = local_ports.chain(settings.forwarded_ports.iter().copied()).collect();
        let unreported = rules(needs.optional_hosts.to_vec());

        let (sender, refusals) = mpsc::channel(MOST_REFUSALS);
        let routes = Arc::new(proxy::Routes::new(host, allowed, sender));
        let receiver = handover::Receiver::listen(folder)?;
        handover::wrap(&host.helper, folder, &ports, launch);
        Ok(Self { receiver, routes, refusals, unreported })
    }

    /// Serves the run's connections until `run` ends.
    pub async fn during<T>(mut self, run: impl Future<Output = T>, on_activity: OnActivity<'_>) -> T {
        let mut reported = BTreeSet::new();
        let mut report = |host: String| {
            let is_optional = self.unreported.iter().any(|rule| rule.matches(&host, 443));
            if !is_optional && reported.len() < MOST_REFUSALS && reported.insert(host.clone()) {
                on_activity(Activity::HostRefused { host });
            }
        };
        let serving = async {
            if let Err(error) = serve(self.receiver, &self.routes).await {
                tracing::warn!(?error, "a run has no way out");
            }
            std::future::pending().await
        };
        tokio::pin!(run, serving);
        loop {
            tokio::select! {
                biased;
                Some(host) = self.refusals.recv() => report(host),
                ending = &mut run => return ending,
                () = &mut serving => {}
            }
        }
    }
}

/// Serves the run's listeners. The first is the proxy's, and the others are forwarded ports.
async fn serve(receiver: handover::Receiver, routes: &Arc<proxy::Routes>) -> io::Result<()> {
    let listeners = receiver.receive().await?;
    let Some((for_proxy, for_ports)) = listeners.split_first() else { return Ok(()) };
    let proxying = accept(for_proxy, |client| proxy::serve(client, routes.clone()));
    tokio::join!(proxying, join_all(for_ports.iter().map(|listener| accept(listener, forward))));
    Ok(())
}

/// Accepts connections forever. Dropping the future closes them.
async fn accept<F: Future<Output: Send> + Send + 'static>(listener: &TcpListener, serve: impl Fn(TcpStream) -> F) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MOST_CONNECTIONS => match accepted {
                Ok((client, _)) => _ = connections.spawn(serve(client)),
                // The engine may be out of file descriptors for a moment.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            },
        }
    }
}

async fn forward(mut client: TcpStream) -> io::Result<()> {
    let port = client.local_addr()?.port();
    let loopback = [SocketAddr::from((Ipv4Addr::LOCALHOST, port)), SocketAddr::from((Ipv6Addr::LOCALHOST, port))];
    let mut server = TcpStream::connect(&loopback[..]).await?;
    client.set_nodelay(true).and_then(|()| server.set_nodelay(true))?;
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}

/// The variables that send programs to the proxy on `port`. `old` gives what a variable held before.
fn proxy_variables(port: u16, old: impl Fn(&str) -> String) -> Environment {
    let mut env = Environment::new();
    let mut set = |name: &str, value: &str| env.insert(name.into(), value.into());
    let address = format!("http://127.0.0.1:{port}");
    for name in ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"] {
        set(name, &address);
        set(&name.to_lowercase(), &address);
    }
    // These tools prefer a proxy in their own settings, which the run could not reach.
    for name in ["npm_config_proxy", "npm_config_https_proxy", "CARGO_HTTP_PROXY", "PIP_PROXY", "YARN_HTTPS_PROXY"] {
        set(name, &address);
    }
    for name in ["NO_PROXY", "no_proxy", "npm_config_noproxy"] {
        set(name, "localhost,127.0.0.1,::1");
    }
    set("NODE_USE_ENV_PROXY", "1");
    let for_java =
        ["http", "https"].map(|scheme| format!("-D{scheme}.proxyHost=127.0.0.1 -D{scheme}.proxyPort={port}"));
    for name in ["MAVEN_OPTS", "GRADLE_OPTS"] {
        let options = for_java.join(" ") + " -Daether.connector.http.useSystemProperties=true";
        set(name, format!("{options} {}", old(name)).trim());
    }
    env
}
