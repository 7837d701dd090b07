//! A test fixture: a worker of either kind, which a shop's project uses. Scripts that run there have `$MACHINE`.

use super::cluster::Cluster;
use super::sshd::Sshd;
use crate::pipeline::shop::Shop;
use crate::world::{PATIENCE, World};
use orchai_testkit::relay::Relay;
use rustix::process::{Pid, Signal, kill_process};
use std::time::{Duration, Instant};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Ssh,
    Kubernetes,
}

pub enum Machine {
    Ssh(Sshd),
    Kubernetes(Cluster),
}

pub struct Remote {
    pub machine: Machine,
    /// The worker's own files and variables.
    pub world: World,
}

impl Remote {
    /// Starts a worker named `build`, and makes the project use it.
    pub fn for_shop(kind: Kind, shop: &mut Shop) -> Self {
        Self::with_world(kind, shop, World::new())
    }

    pub fn with_world(kind: Kind, shop: &mut Shop, mut world: World) -> Self {
        let machine = match kind {
            Kind::Ssh => {
                world.set("NOTES", shop.world.path("notes"));
                world.set("MACHINE", "worker");
                Machine::Ssh(Sshd::start(&world))
            }
            Kind::Kubernetes => {
                let kubectl = std::env::split_paths(&std::env::var_os("PATH").unwrap()).next().unwrap();
                shop.world.set("PATH", format!("{}:/usr/local/bin:/usr/bin:/bin", kubectl.display()));
                Machine::Kubernetes(Cluster::start(&world, &shop.world.path("notes")))
            }
        };
        let remote = Self { machine, world };
        remote.save(shop, "build", &[]);
        shop.configure(|settings| settings.workers = vec!["build".into()]);
        remote
    }

    /// Adds or replaces a worker. `changed` has pairs of an option and its value.
    pub fn save(&self, shop: &Shop, name: &str, changed: &[&str]) {
        let usual = match &self.machine {
            Machine::Ssh(sshd) => sshd.options(),
            Machine::Kubernetes(cluster) => cluster.options(),
        };
        let usual = usual.chunks(2).filter(|pair| !changed.contains(&&*pair[0])).flatten().map(String::as_str);
        let add = ["worker", "add", name, "--replace"].into_iter();
        shop.world.json(&add.chain(usual).chain(changed.iter().copied()).collect::<Vec<_>>());
    }

    pub fn network(&self) -> &Relay {
        match &self.machine {
            Machine::Ssh(sshd) => &sshd.network,
            Machine::Kubernetes(cluster) => &cluster.network,
        }
    }

    pub fn sshd(&mut self) -> &mut Sshd {
        let Machine::Ssh(sshd) = &mut self.machine else { panic!("the worker is a cluster") };
        sshd
    }

    pub fn cluster(&self) -> &Cluster {
        let Machine::Kubernetes(cluster) = &self.machine else { panic!("the worker is no cluster") };
        cluster
    }

    /// The ids of the jobs' own processes.
    pub fn running_jobs(&self) -> Vec<u32> {
        let all = match &self.machine {
            Machine::Ssh(sshd) => sshd.processes(),
            Machine::Kubernetes(cluster) => cluster.processes(),
        };
        all.into_iter().filter(|(_, line)| line.contains(" --run-job ")).map(|(pid, _)| pid).collect()
    }

    /// Returns whether there was a job to kill.
    pub fn kill_jobs(&self) -> bool {
        let kill = |pid: &&u32| kill_process(Pid::from_raw(pid.cast_signed()).unwrap(), Signal::KILL).is_ok();
        self.running_jobs().iter().filter(kill).count() > 0
    }

    /// Takes away the whole host, or every pod.
    pub fn lose(&mut self) {
        match &mut self.machine {
            Machine::Ssh(sshd) => sshd.reboot(),
            Machine::Kubernetes(cluster) => drop(cluster.admin(&["delete", "pods", "--all", "--wait=false"])),
        }
    }

    #[track_caller]
    pub fn assert_nothing_left(&self, shop: &Shop) {
        let began = Instant::now();
        loop {
            let left = match &self.machine {
                Machine::Ssh(sshd) => sshd.leftovers(),
                Machine::Kubernetes(cluster) => cluster.leftovers(),
            };
            if left.is_empty() {
                break;
            }
            assert!(began.elapsed() < PATIENCE / 2, "left on the worker: {left:#?}");
            std::thread::sleep(Duration::from_millis(200));
        }
        let database = rusqlite::Connection::open(shop.world.path("data/orchai.db")).unwrap();
        assert_eq!(database.query_row("SELECT count(*) FROM jobs", (), |row| row.get::<_, u32>(0)).unwrap(), 0);
    }
}

/// The id and the command line of each living process below `root`.
pub fn descendants(root: u32) -> Vec<(u32, String)> {
    let read = |entry: std::fs::DirEntry| {
        let (stat, line) = (
            std::fs::read_to_string(entry.path().join("stat")).ok()?,
            std::fs::read(entry.path().join("cmdline")).ok()?,
        );
        let parent: u32 = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok()?;
        Some((entry.file_name().to_str()?.parse().ok()?, parent, String::from_utf8_lossy(&line).replace('\0', " ")))
    };
    let mut others: Vec<(u32, u32, String)> = std::fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect();
    let (mut found, mut parents) = (Vec::new(), vec![root]);
    while let Some(next) = parents.pop() {
        for (pid, _, line) in others.extract_if(.., |(_, parent, _)| *parent == next) {
            parents.push(pid);
            found.extend((!line.is_empty()).then_some((pid, line)));
        }
    }
    found
}

/// Makes a script note its role, so that a test can count the runs that were paid for.
pub fn paid(script: &str) -> String {
    format!("echo \"$ORCHAI_ROLE on ${{MACHINE:-laptop}}\" >> \"$NOTES/paid\"\n{script}")
}
