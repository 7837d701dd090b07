//! A test fixture: a namespace of its own in the cluster of `scripts/cluster.mjs`, behind a network that can be cut.
//! Orchai's account there has the example Role and nothing else.

use super::remote::descendants;
use crate::world::{World, wait_for};
use orchai_testkit::relay::Relay;
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../deploy/role.yaml");

pub struct Cluster {
    namespace: String,
    folder: PathBuf,
    pub network: Relay,
}

fn variable(name: &str) -> String {
    std::env::var(name).expect("run this test with scripts/cluster.mjs")
}

impl Cluster {
    /// The variables of `world` go in a Secret. The pods share the folder `notes` with the test.
    pub fn start(world: &World, notes: &Path) -> Self {
        let cluster =
            Self { namespace: format!("test-{}", fastrand::u32(..)), folder: world.path(""), network: Relay::to(6443) };
        cluster.admin(&["create", "namespace", &cluster.namespace]);
        cluster.admin(&["create", "-f", ROLE]);
        let login = world.env.iter().filter(|(name, _)| !["HOME", "PATH", "ORCHAI_HOME"].iter().any(|it| name == it));
        let login: Vec<_> =
            login.map(|(name, value)| format!("--from-literal={}={}", name.display(), value.display())).collect();
        cluster.admin(
            &["create", "secret", "generic", "login"]
                .into_iter()
                .chain(login.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        );
        wait_for("the namespace's account", || {
            cluster.admin(&["get", "serviceaccounts"]).contains("default").then_some(())
        });

        let example = variable("ORCHAI_TEST_KUBECONFIG");
        let config = std::fs::read_to_string(&example).unwrap();
        let old_token = config.split('"').nth(1).unwrap();
        let config = config.replace(old_token, cluster.admin(&["create", "token", "orchai", "--duration=4h"]).trim());
        std::fs::write(world.path("kubeconfig"), config.replace(":6443", &format!(":{}", cluster.network.port)))
            .unwrap();

        // The node has the folder of that file at /run/cluster.
        let shared = Path::new(&example).with_file_name(&cluster.namespace);
        make_shared_folder(&shared);
        std::fs::remove_dir(notes).unwrap();
        std::os::unix::fs::symlink(shared, notes).unwrap();
        cluster.write_template("");
        cluster
    }

    /// Gives the pods a volume to share as their cache.
    pub fn add_cache_volume(&self) {
        let folder = Path::new(&variable("ORCHAI_TEST_KUBECONFIG")).with_file_name(format!("cache-{}", self.namespace));
        make_shared_folder(&folder);
        self.write_template(&format!(
            "  - {{ name: cache, hostPath: {{ path: /run/cluster/cache-{} }} }}",
            self.namespace
        ));
    }

    /// `spec` is added to the pod's, after its last volume.
    pub fn write_template(&self, spec: &str) {
        let template = std::fs::read_to_string(variable("ORCHAI_TEST_POD_TEMPLATE")).unwrap();
        let template = template
            .replace(
                "env:\n",
                "env:\n        - { name: NOTES, value: /notes }\n        - { name: MACHINE, value: worker }\n",
            )
            .replace("volumeMounts:\n", "volumeMounts:\n        - { name: notes, mountPath: /notes }\n");
        let volume = format!("    - {{ name: notes, hostPath: {{ path: /run/cluster/{} }} }}", self.namespace);
        std::fs::write(self.folder.join("template.yaml"), format!("{template}{volume}\n  {spec}\n")).unwrap();
    }

    pub fn options(&self) -> Vec<String> {
        let file = |name| self.folder.join(name).display().to_string();
        let options = [
            ("--kubernetes", "orchai".into()),
            ("--image", variable("ORCHAI_TEST_IMAGE")),
            ("--namespace", self.namespace.clone()),
            ("--kubeconfig", file("kubeconfig")),
            ("--pod-template", file("template.yaml")),
            ("--secret", "login".into()),
        ];
        options.into_iter().flat_map(|(name, value)| [name.to_owned(), value]).collect()
    }

    /// Runs kubectl as an administrator.
    #[track_caller]
    pub fn admin(&self, args: &[&str]) -> String {
        let mut kubectl = Command::new("kubectl");
        kubectl.env("KUBECONFIG", variable("ORCHAI_TEST_ADMIN_KUBECONFIG")).args(["--namespace", &self.namespace]);
        let output = kubectl.args(args).output().unwrap();
        assert!(output.status.success(), "kubectl {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn pods(&self) -> Vec<Value> {
        let mut listed: Value = serde_json::from_str(&self.admin(&["get", "pods", "-o", "json"])).unwrap();
        serde_json::from_value(listed["items"].take()).unwrap()
    }

    /// The processes in this namespace's pods, found by the volume that only those pods have.
    pub fn processes(&self) -> Vec<(u32, String)> {
        let mounts = |pid: u32| std::fs::read_to_string(format!("/proc/{pid}/mountinfo")).unwrap_or_default();
        let mut all = descendants(1);
        all.retain(|(pid, _)| mounts(*pid).contains(&format!("/{} /notes ", self.namespace)));
        all
    }

    pub fn leftovers(&self) -> Vec<String> {
        let objects = self.admin(&["get", "jobs,pods,secrets,configmaps", "-o", "name"]);
        let objects = objects.lines().filter(|name| !["secret/login", "configmap/kube-root-ca.crt"].contains(name));
        objects.map(String::from).chain(self.processes().into_iter().map(|(_, line)| line)).collect()
    }
}

fn make_shared_folder(path: &Path) {
    std::fs::create_dir(path).unwrap();
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o777)).unwrap();
}
