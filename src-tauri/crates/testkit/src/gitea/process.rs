//! The Gitea server that the tests of one process share.
//!
//! It listens on a socket file in its own folder, so it has no port that another test could take first. A shell watches
//! a pipe from this process. When the pipe closes, however this process ended, the shell stops the server and removes
//! the folder.

use super::{ADMINISTRATOR, DEVELOPER, REVIEWER, STRANGER, TEAMMATE};
use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// The address that Gitea believes it has. It is never looked up, and each proxy replaces it with its own.
pub const ORIGIN: &str = "http://gitea.example.test";
/// The password of every account.
pub const PASSWORD: &str = "test-password-1";

const WATCHER: &str = r#"
folder=$1; shift
"$@" </dev/null >"$folder/web.log" 2>&1 &
server=$!
read -r _
kill -KILL "$server"
wait "$server"
rm -rf "$folder" || { sleep 2; rm -rf "$folder"; }
"#;

pub struct Process {
    pub folder: PathBuf,
    pub client: Client,
    /// Holds the pipe open.
    _watcher: Child,
}

impl Process {
    pub fn shared() -> &'static Self {
        static SHARED: OnceLock<Process> = OnceLock::new();
        SHARED.get_or_init(Self::start)
    }

    fn start() -> Self {
        let gitea = command_line();
        let folder = tempfile::Builder::new().prefix("gitea").tempdir().unwrap();
        run(&gitea, folder.path(), &["--version"]);
        std::fs::create_dir_all(folder.path().join("custom/conf")).unwrap();
        std::fs::write(folder.path().join("custom/conf/app.ini"), settings(folder.path())).unwrap();
        let folder = folder.keep();

        let mut watcher = command("sh".as_ref(), &folder);
        watcher.args(["-c", WATCHER, "sh"]).arg(&folder).args(&gitea).arg("web");
        // Test runners signal a test's whole process group, which would end the shell before it cleans up.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut watcher, 0);
        let watcher = watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

        // A kept connection would belong to the runtime that opened it, and those come and go.
        let client = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).pool_max_idle_per_host(0);
        #[cfg(unix)]
        let client = client.unix_socket(folder.join("http.socket"));
        let process = Self { folder, client: client.build().unwrap(), _watcher: watcher };
        process.wait_until("Gitea starts", || {
            send(process.client.get(format!("{ORIGIN}/api/healthz"))).is_ok_and(|(status, _)| status == 200)
        });
        process.add_accounts(&gitea);
        // On a real site, an issue's id is not its number.
        let skip_ids =
            "DELETE FROM sqlite_sequence WHERE name = 'issue'; INSERT INTO sqlite_sequence VALUES ('issue', 70000)";
        process.database().execute_batch(skip_ids).unwrap();
        process
    }

    fn add_accounts(&self, gitea: &[OsString]) {
        let email = |login| format!("{login}@example.test");
        let create = ["admin", "user", "create", "--admin", "--must-change-password=false", "--password", PASSWORD];
        run(
            gitea,
            &self.folder,
            &[&create[..], &["--username", ADMINISTRATOR, "--email", &email(ADMINISTRATOR)]].concat(),
        );
        for login in [DEVELOPER, REVIEWER, TEAMMATE, STRANGER] {
            let account = json!({ "username": login, "email": email(login), "password": PASSWORD, "must_change_password": false });
            self.call(ADMINISTRATOR, "POST", "admin/users", account);
        }
    }

    /// Prepares a request to the API as the account `login`.
    pub fn request(&self, login: &str, method: &str, route: &str) -> RequestBuilder {
        let request = self.client.request(method.parse().unwrap(), format!("{ORIGIN}/api/v1/{route}"));
        request.basic_auth(login, Some(PASSWORD)).timeout(Duration::from_secs(120))
    }

    /// Makes a request that must succeed. A null body is not sent.
    #[track_caller]
    pub fn call(&self, login: &str, method: &str, route: &str, body: Value) -> Value {
        let request = self.request(login, method, route);
        let (status, answer) = send(if body.is_null() { request } else { request.json(&body) }).unwrap();
        assert!((200..300).contains(&status), "{method} {route}: {status} {answer}");
        answer
    }

    pub fn database(&self) -> rusqlite::Connection {
        let database = rusqlite::Connection::open(self.folder.join("gitea.db")).unwrap();
        database.busy_timeout(Duration::from_secs(60)).unwrap();
        database
    }

    #[track_caller]
    pub fn wait_until(&self, what: &str, mut is_done: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_done() {
            let log = || std::fs::read_to_string(self.folder.join("web.log")).unwrap_or_default();
            assert!(Instant::now() < deadline, "gave up waiting until {what}. Gitea's log:\n{}", log());
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

/// Returns the status and the JSON of the answer. It uses its own thread, as the caller may be in a runtime.
pub fn send(request: RequestBuilder) -> reqwest::Result<(u16, Value)> {
    let exchange = async {
        let response = request.send().await?;
        let status = response.status().as_u16();
        Ok((status, serde_json::from_slice(&response.bytes().await?).unwrap_or_default()))
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    std::thread::scope(|scope| scope.spawn(|| runtime().block_on(exchange)).join().unwrap())
}

/// The words that run Gitea.
fn command_line() -> Vec<OsString> {
    let program = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../test-runners/.gitea/bin/gitea");
    let program = program.canonicalize().expect("Gitea is installed in test-runners/.gitea, which needs micromamba");
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    // Gitea does not run as root. In a user namespace it is an ordinary user that can still read the checkout.
    let prefix: &[&str] = if is_root { &["unshare", "--user", "--map-user=65534", "--map-group=65534"] } else { &[] };
    prefix.iter().map(OsString::from).chain([program.into()]).collect()
}

fn command(program: &std::ffi::OsStr, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    command.env("HOME", folder).env("GITEA_WORK_DIR", folder).env("USER", "gitea");
    command
}

fn run(gitea: &[OsString], folder: &Path, arguments: &[&str]) {
    let output = command(&gitea[0], folder).args(&gitea[1..]).args(arguments).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{gitea:?} {arguments:?}: {}", String::from_utf8_lossy(&printed));
}

/// Everything that could reach the network is off.
fn settings(folder: &Path) -> String {
    let folder = folder.display();
    format!(
        "WORK_PATH = {folder}
[server]
PROTOCOL = http+unix
HTTP_ADDR = {folder}/http.socket
UNIX_SOCKET_PERMISSION = 600
ROOT_URL = {ORIGIN}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[repository]
ROOT = {folder}/repositories
DISABLE_MIGRATIONS = true
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[service]
DISABLE_REGISTRATION = true
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
[oauth2]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[mailer]
ENABLED = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
ENABLE_OPENID_SIGNUP = false
"
    )
}
