//! A limited network. Every host here is a server of the test's own, on an address of the loopback.

use super::bench::Bench;
use super::model::{Cli, Model, for_each_cli};
use crate::pipeline::shop::{FIX, Shop, column};
use orchai_core::ErrorCode;
use orchai_core::model::{Activity, NetworkAccess, NetworkSettings, Role, ShellCommand};
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener};
use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex};

/// Answers each request with `hello`, and notes its first line. As a proxy, it is itself the end of every tunnel.
struct Server {
    address: SocketAddr,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn at(host: &str) -> Self {
        let listener = TcpListener::bind((host, 0)).unwrap();
        let server = Self { address: listener.local_addr().unwrap(), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut lines = BufReader::new(&stream).lines().map_while(Result::ok);
                while let Some(first) = lines.next() {
                    lines.find(String::is_empty);
                    requests.lock().unwrap().push(first.clone());
                    if !first.starts_with("CONNECT") {
                        let _ = (&stream).write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 6\r\n\r\nhello\n");
                        break;
                    }
                    let _ = (&stream).write_all(b"HTTP/1.1 200 OK\r\n\r\n");
                }
            }
        });
        server
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn limited(access: NetworkAccess, hosts: &[&str], ports: &[u16]) -> Bench {
    let mut bench = Bench::new(true);
    let allowed_hosts = hosts.iter().map(|host| host.to_string()).collect();
    bench.sandbox_policy.network = NetworkSettings { access, allowed_hosts, forwarded_ports: ports.to_vec() };
    bench
}

fn refused(bench: &Bench) -> Vec<String> {
    let host = |activity| if let Activity::HostRefused { host } = activity { Some(host) } else { None };
    bench.activity().into_iter().filter_map(host).collect()
}

#[tokio::test]
async fn a_run_reaches_listed_hosts_and_forwarded_ports_and_nothing_else() {
    let [allowed, other, forwarded, local] = ["127.0.0.2", "127.0.0.3", "127.0.0.1", "127.0.0.1"].map(Server::at);
    for access in [NetworkAccess::Listed, NetworkAccess::None] {
        let bench = limited(access, &["127.0.0.2"], &[forwarded.address.port()]);
        let reaches = async |options: &str, server: &Server| {
            bench.passes(&format!("curl -fsS {options} {}", server.address)).await
        };
        let is_listed = access == NetworkAccess::Listed;
        assert_eq!([reaches("", &allowed).await, reaches("--proxytunnel", &allowed).await], [is_listed; 2]);
        assert!(reaches("", &forwarded).await);
        for options in ["", "--proxytunnel", "--noproxy '*'", "--noproxy ''", "--header 'Host: 127.0.0.2'"] {
            assert_eq!([reaches(options, &other).await, reaches(options, &local).await], [false; 2], "{options}");
        }
        // One connection to the proxy serves both requests.
        let both = bench.shell(&format!("curl -s {} {}", allowed.address, other.address)).await.output;
        assert!(both.ends_with("Orchai does not let this project's runs reach 127.0.0.3.\n"), "{both}");
        assert!(refused(&bench).contains(&"127.0.0.3".to_owned()));
    }
    assert_eq!([other.requests(), local.requests()], [[""; 0]; 2]);
}

#[tokio::test]
async fn the_user_s_own_proxy_forwards_what_is_allowed_and_the_usual_registries_are() {
    let proxy = Server::at("127.0.0.1");
    let mut bench = limited(NetworkAccess::Listed, &["*.example.test"], &[]);
    bench.world.set("ALL_PROXY", format!("http://{}", proxy.address));
    let line = "curl -fsS a.example.test/plain && curl -fsS --proxytunnel pypi.org/simple && ! curl -fs example.test";
    assert!(bench.passes(line).await);
    let asked = ["GET http://a.example.test/plain", "CONNECT pypi.org:80", "GET /simple"];
    assert_eq!(proxy.requests(), asked.map(|request| format!("{request} HTTP/1.1")));
    assert_eq!(refused(&bench), ["example.test"]);
}

#[tokio::test]
async fn a_socket_file_is_no_way_out_and_each_run_has_a_loopback_of_its_own() {
    let mut bench = limited(NetworkAccess::None, &[], &[]);
    let folder = tempfile::tempdir_in("/var/tmp").unwrap();
    let _listening = UnixListener::bind(folder.path().join("socket")).unwrap();
    bench.sandbox_policy.extra_writable = vec![folder.path().display().to_string()];
    let taken = Server::at("127.0.0.1").address.port();
    let python = |code: String| format!("python3 -c 'import socket; {code}'");
    let connects = python(format!("socket.socket(socket.AF_UNIX).connect(\"{}/socket\")", folder.path().display()));
    let listens = python(format!(
        "s = socket.create_server((\"127.0.0.1\", {taken})); socket.create_connection(s.getsockname())"
    ));
    let moves = "mkdir -p a b && touch a/file && python3 -c 'import os; os.rename(\"a/file\", \"b/file\")'";
    assert_eq!(
        [bench.passes(&connects).await, bench.passes(&listens).await, bench.passes(moves).await],
        [false, true, true]
    );
    bench.sandbox_policy.network.access = NetworkAccess::Open;
    assert_eq!([bench.passes(&connects).await, bench.passes(&listens).await], [true, false]);
}

#[tokio::test]
async fn a_limit_that_can_not_be_enforced_starts_nothing() {
    let mut bench = limited(NetworkAccess::Listed, &[], &[]);
    let broken = bench.plant_program("broken/bwrap", "exit 1");
    bench.world.set("PATH", format!("{}:/usr/bin:/bin", broken.parent().unwrap().display()));
    for sandbox in [true, false] {
        bench.sandbox_policy.sandbox = sandbox;
        let error = bench.try_shell(&ShellCommand::new("touch started")).await.unwrap_err();
        assert_eq!((error.code, bench.worktree.path.join("started").exists()), (ErrorCode::SandboxFailed, false));
    }
}

for_each_cli!(with_no_network_an_agent_still_reaches_its_own_gateway);

async fn with_no_network_an_agent_still_reaches_its_own_gateway(cli: Cli) {
    let other = Server::at("127.0.0.3");
    let mut bench = limited(NetworkAccess::None, &[], &[]);
    let done = cli.answer("Done.", &json!({"summary": "Done.", "tests": []}));
    let _model = Model::start(&mut bench.world, cli, &[cli.shell(&format!("curl -s {}", other.address)), done]);
    assert_eq!(bench.run(&bench.request(cli.spec(), Role::Developer)).await.answer.unwrap().report, "Done.");
    assert_eq!((refused(&bench), other.requests()), (vec!["127.0.0.3".to_owned()], vec![]));
}

#[test]
fn a_refusal_shows_on_the_ticket_and_one_command_allows_the_host() {
    let [for_setup, for_agent] = ["127.0.0.2", "127.0.0.3"].map(Server::at);
    let shop = Shop::checked(ScriptedAgent::developing(format!("if curl -fs {}; then {FIX}; fi", for_agent.address)));
    let setup = format!("curl -fsS {}", for_setup.address);
    shop.world.json(&["project", "set", "--network", " Listed", "--setup", &setup]);

    let ticket = shop.solve_exiting(3);
    assert_eq!(json!([ticket["status"], ticket["refused_hosts"]]), json!(["Waiting", ["127.0.0.2"]]));
    assert!(shop.world.run(&["ticket", "show", "T1"]).stdout.contains("orchai project allow 127.0.0.2"));
    shop.world.json(&["project", "allow", &format!("http://{}/", for_setup.address.ip())]);
    assert_eq!(shop.world.json(&["queue"])["pauses"], json!([]));

    shop.world.run(&["run"]);
    let ticket = shop.show("T1");
    assert_eq!(json!([ticket["question"], ticket["refused_hosts"]]), json!(["blocked", ["127.0.0.3"]]));
    shop.world.json(&["project", "allow", "127.0.0.3"]);
    let ticket = shop.ticket(&["feedback", "T1", "Try again", "--wait"]);
    assert_eq!(json!([ticket["evidence"], ticket["refused_hosts"]]), json!(["checks_pass", []]));

    let file = shop.world.path("settings.toml").display().to_string();
    let set = shop.world.json(&["project", "set", "--forward", "localhost:5432", "--expose", "$AWS_SESSION_TOKEN"]);
    shop.world.json(&["project", "export", &file]);
    shop.world.json(&["project", "set", "--network", "open", "--allow-host", "", "--forward", "", "--expose", ""]);
    shop.world.json(&["project", "import", &file, "--yes"]);
    assert_eq!(shop.world.json(&["project", "show"])["settings"], set["settings"]);
    let findings: serde_json::Value = serde_json::from_str(&shop.world.run(&["--json", "doctor"]).stdout).unwrap();
    assert!(column(&findings, "check").contains(&"network".to_owned()));
}
