//! What is particular to Kubernetes: the pods, and why one may not start.

use super::remote::{Kind, Remote};
use crate::pipeline::shop::*;
use orchai_core::model::ShellCommand;
use orchai_testkit::agent::ScriptedAgent;
use serde_json::json;

const WHO: &str =
    "echo $(id -u) $(grep CapEff /proc/self/status) $(ls /var/run/secrets 2>/dev/null) $(cat /etc/hostname)";

#[test]
#[ignore = "needs a cluster: run by `npm test -- --full`"]
fn in_a_cluster_a_pod_has_no_privilege_and_the_evidence_has_a_pod_of_its_own() {
    let mut shop =
        Shop::new(ScriptedAgent::developing(format!("touch ~/planted; {WHO} > $NOTES/who; {HOLD}; {}", honest())));
    let check = "test ! -e ~/planted && test -z \"$ORCHAI_KEY_STORE\" && sh check.sh";
    shop.configure(|settings| settings.commands.check = Some(ShellCommand::new(check)));
    // ORCHAI_KEY_STORE is one of the variables in the Secret.
    let remote = Remote::for_shop(Kind::Kubernetes, &mut shop);
    shop.add("A title that is private");
    let mut engine = shop.start(&["run"]);
    shop.wait_until_held();

    assert!(shop.notes("who").starts_with("1000 CapEff: 0000000000000000"), "{}", shop.notes("who"));
    let pods = remote.cluster().pods();
    assert!(!json!(pods).to_string().contains("private") && !shop.notes("who").contains("kubernetes.io"));
    assert!(pods.iter().all(|pod| pod["spec"]["automountServiceAccountToken"] == false));
    assert!(pods.iter().all(|pod| pod["metadata"]["ownerReferences"][0]["kind"] == "Job"));
    shop.release();
    assert_eq!((engine.exit_code(), &shop.show("T1")["evidence"]), (0, &json!("proven")));
    remote.assert_nothing_left(&shop);
}

#[test]
#[ignore = "needs a cluster: run by `npm test -- --full`"]
fn in_a_cluster_a_pod_that_can_not_start_says_why_on_its_ticket() {
    let mut shop = Shop::checked(ScriptedAgent::developing(honest()));
    let remote = Remote::for_shop(Kind::Kubernetes, &mut shop);
    let cluster = remote.cluster();
    shop.add("The total is wrong");
    let assert_says = |words: &[&str]| {
        shop.world.json(&["queue", "resume"]);
        shop.world.json_exiting(3, &["run"]);
        let shown = shop.world.run(&["ticket", "show", "T1"]).stdout;
        assert!(words.iter().all(|words| shown.contains(words)), "{shown}");
    };
    remote.save(&shop, "build", &["--image", "images.test/missing:1"]);
    assert_says(&["can't pull the image images.test/missing:1"]);
    remote.save(&shop, "build", &["--secret", "missing"]);
    assert_says(&["can't start", "secret \"missing\" not found"]);
    remote.save(&shop, "build", &["--namespace", "default"]);
    assert_says(&["refused a request", "forbidden"]);
    remote.save(&shop, "build", &[]);
    shop.world.json(&["project", "set", "--network", "none"]);
    assert_says(&["NetworkPolicy"]);
    shop.world.json(&["project", "set", "--network", "open"]);
    let pool = format!("pool-{}", fastrand::u32(..));
    cluster.write_template(&format!("nodeSelector: {{ {pool}: here }}"));
    assert_says(&["can't schedule a pod", "node affinity/selector"]);

    // The Job has stayed, and starts when there is a node for it.
    cluster.admin(&["label", "nodes", "--all", &format!("{pool}=here")]);
    shop.world.json(&["queue", "resume"]);
    shop.world.json(&["run"]);
    assert_eq!(shop.show("T1")["evidence"], "proven");
    remote.assert_nothing_left(&shop);
}

#[test]
#[ignore = "needs a cluster: run by `npm test -- --full`"]
fn in_a_cluster_pods_share_a_cache_that_no_job_can_change() {
    let mut shop =
        Shop::checked(ScriptedAgent::developing(format!("touch /orchai-cache/planted && exit 1; {}", honest())));
    let mut random = fastrand::Rng::with_seed(1);
    shop.repository
        .commit("Add data", &[("data.txt", &String::from_iter((0..8_000_000).map(|_| random.alphanumeric())))]);
    let remote = Remote::for_shop(Kind::Kubernetes, &mut shop);
    remote.cluster().add_cache_volume();

    assert_eq!(shop.solve()["evidence"], "proven");
    // The four jobs would send 6 MB each.
    assert!((6_000_000..9_000_000).contains(&remote.network().sent()), "{}", remote.network().sent());
    remote.assert_nothing_left(&shop);
}
