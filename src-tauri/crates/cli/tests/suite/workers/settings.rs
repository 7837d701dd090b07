//! Adding, testing and removing workers.

use super::remote::{Kind, Remote};
use crate::pipeline::shop::*;
use crate::world::{World, script};
use orchai_testkit::agent::ScriptedAgent;
use serde_json::{Value, json};

fn failures(shop: &Shop) -> String {
    let tested = shop.world.json_exiting(1, &["worker", "test", "build"]);
    let failed = tested["findings"].as_array().unwrap().iter().filter(|finding| finding["state"] == "failed");
    failed.map(|it| format!("{}: {} {}\n", it["check"], it["detail"], it["remedy"])).collect()
}

#[test]
fn a_worker_with_another_version_or_with_none_is_named_with_the_remedy() {
    let mut shop = Shop::checked(ScriptedAgent::developing(honest()));
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    script(&remote.world.path("home/my tools/newer"), "echo; echo 'orchai-worker 9.1.0 (protocol 7)'; cat");
    // This is how release 0.1.0 answers.
    script(&remote.world.path("home/older"), "echo \"error: unexpected argument '$1' found\" >&2; exit 2");
    for (program, said) in [
        ("~/my tools/newer", "build has Orchai 9.1.0"),
        ("~/older", "can't run jobs"),
        ("~/missing", "can't be started"),
    ] {
        remote.save(&shop, "build", &["--program", program]);
        let failures = failures(&shop);
        assert!(
            failures.contains(said) && failures.contains(concat!("Install Orchai ", env!("CARGO_PKG_VERSION"))),
            "{failures}"
        );
    }
}

#[test]
fn a_test_names_an_unknown_host_a_missing_agent_and_commands_that_fail_there() {
    let mut shop = Shop::checked(ScriptedAgent::developing(honest()));
    let remote = Remote::for_shop(Kind::Ssh, &mut shop);
    shop.world.json(&["project", "set", "--reviewer", "only-on-the-laptop", "--setup", "test -z \"$MACHINE\""]);
    let said = failures(&shop);
    assert!(
        said.contains("\"agent\": ") && said.contains("only-on-the-laptop") && said.contains("\"project\": "),
        "{said}"
    );
    remote.assert_nothing_left(&shop);

    std::fs::write(remote.world.path("known-hosts"), "").unwrap();
    let said = failures(&shop);
    assert!(said.contains("Host key verification failed") && said.contains("`ssh worker`"), "{said}");
}

#[test]
fn a_worker_is_removed_with_its_copy_of_the_repository_once_nothing_uses_it() {
    let mut shop = Shop::checked(ScriptedAgent::developing(format!("{HOLD}; {}", honest())));
    let mut remote = Remote::for_shop(Kind::Ssh, &mut shop);
    let refusal = || shop.world.json_exiting(1, &["worker", "remove", "build"])["error"]["message"].to_string();
    shop.add("The total is wrong");
    let engine = shop.start(&["run"]);
    shop.wait_until_held();
    drop(engine);
    assert!(refusal().contains("is used by my shop"));
    shop.world.json(&["project", "set", "--worker", ""]);
    assert!(refusal().contains("still has jobs"));

    assert_eq!(shop.world.json(&["worker", "remove", "BUILD", "--force"])["not_cleaned"], Value::Null);
    remote.assert_nothing_left(&shop);
    assert_eq!(std::fs::read_dir(remote.sshd().data().join("repositories")).unwrap().count(), 0);
    shop.release();
    shop.world.json(&["run"]);
    let ticket = shop.show("T1");
    assert_eq!([&ticket["evidence"], &ticket["attempts"][0]["evidence"]["worker"]], [&json!("proven"), &Value::Null]);
}

#[test]
fn typed_input_is_tidied_or_refused_with_its_cause() {
    let world = World::new();
    let added = world.json(&["worker", "add", " Serveur Été ", "--ssh", "ssh dev@127.0.0.1:9"]);
    assert_eq!([&added["name"], &added["access"]["destination"]], ["serveur-ete", "ssh://dev@127.0.0.1:9"]);
    std::fs::write(world.path("root.yaml"), "spec: {securityContext: {runAsUser: 0}}").unwrap();
    world.repository("app", &FILES);
    for (line, cause) in [
        ("worker add serveur-ete --ssh other", "already a worker"),
        ("worker add a/b --ssh host", "can't be the name"),
        ("worker add b --ssh=-oProxyCommand=x", "can't be the SSH destination"),
        ("worker add b --ssh host --slots 0", "number of slots is 0"),
        ("worker add b --ssh host --ssh-config nowhere", "no file at"),
        ("worker add b --kubernetes c", "--image"),
        ("worker add b --kubernetes c --image i --pod-template root.yaml", "runAsUser: 0"),
        ("worker test other", "The workers are: serveur-ete"),
        ("project add app --worker other", "no worker named"),
    ] {
        let run = world.run(&line.split(' ').collect::<Vec<_>>());
        assert!(run.code != 0 && run.stderr.contains(cause), "{line}: {}", run.stderr);
    }
    assert_eq!(column(&world.json(&["worker", "list"]), "name"), ["serveur-ete"]);
    assert_eq!(world.json(&["project", "list"]), json!([]));
}
