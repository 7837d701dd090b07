//! A test fixture: a machine with a real sshd, behind a network that can be cut.

use super::remote::descendants;
use crate::world::{ORCHAI, World};
use orchai_testkit::relay::Relay;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../scripts/sshd.sh");

pub struct Sshd {
    folder: PathBuf,
    machine: Child,
    pub network: Relay,
}

/// Returns the machine and its port.
fn boot(folder: &Path) -> (Child, u16) {
    // Another test may take the port between its choice and its use.
    for _ in 0..5 {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut script = Command::new("bash");
        script.arg(SCRIPT).arg(folder).arg(port.to_string()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut machine = script.spawn().unwrap();
        if BufReader::new(machine.stdout.take().unwrap()).lines().next().is_some() {
            return (machine, port);
        }
        machine.wait().unwrap();
    }
    panic!("sshd did not start")
}

impl Sshd {
    /// The account has the home folder of `world`, and its shell exports that world's variables.
    pub fn start(world: &World) -> Self {
        let exported = world.env.iter().filter(|(name, _)| *name != "ORCHAI_HOME").map(|(name, value)| {
            format!("export {}={}\n", name.display(), shell_words::quote(value.to_str().unwrap()))
        });
        std::fs::write(world.path("home/.bash_profile"), exported.collect::<String>()).unwrap();
        // Many accounts print something at each login.
        std::fs::write(world.path("home/.bashrc"), "printf 'Welcome to the build server'\n").unwrap();
        let folder = world.path("");
        let (machine, port) = boot(&folder);
        let network = Relay::to(port);
        let config = std::fs::read_to_string(folder.join("config")).unwrap();
        std::fs::write(folder.join("relayed config"), format!("Port {}\n{config}", network.port)).unwrap();
        Self { folder, machine, network }
    }

    pub fn options(&self) -> Vec<String> {
        let config = self.folder.join("relayed config");
        ["--ssh", "worker", "--ssh-config", config.to_str().unwrap(), "--program", ORCHAI].map(String::from).into()
    }

    pub fn data(&self) -> PathBuf {
        self.folder.join("home/.local/share/orchai")
    }

    /// The id and command line of each process that a login has started.
    pub fn processes(&self) -> Vec<(u32, String)> {
        let mut all = descendants(self.machine.id());
        all.retain(|(_, line)| !line.contains("sshd"));
        all
    }

    /// Cuts the power, and starts the machine again.
    pub fn reboot(&mut self) {
        self.stop();
        let (machine, port) = boot(&self.folder);
        self.machine = machine;
        self.network.point_to(port);
    }

    fn stop(&mut self) {
        drop(self.machine.stdin.take());
        let _ = self.machine.wait();
    }

    /// The processes and folders of jobs.
    pub fn leftovers(&self) -> Vec<String> {
        let entries =
            |folder: PathBuf| std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
        let checkouts = entries(self.data().join("scratch")).flat_map(entries);
        let checks = checkouts.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("check-"));
        let folders = entries(self.data().join("jobs")).chain(entries(self.data().join("runs"))).chain(checks);
        folders
            .map(|path| path.display().to_string())
            .chain(self.processes().into_iter().map(|(_, line)| line))
            .collect()
    }
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.stop();
    }
}
