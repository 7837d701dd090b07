//! Agents as `orchai solve` runs them, from the ticket to the fix.

use super::bench::FILES;
use super::model::{Cli, Model, for_each_cli};
use crate::world::World;
use orchai_testkit::repository::Repository;
use serde_json::json;

for_each_cli!(a_ticket_becomes_a_proven_fix_inside_the_sandbox);

async fn a_ticket_becomes_a_proven_fix_inside_the_sandbox(cli: Cli) {
    let mut world = World::new();
    let repository = world
        .repository("home/code", &FILES.iter().copied().filter(|(name, _)| *name != "test.sh").collect::<Vec<_>>());
    Repository::at(world.path("home")).write(".ssh/id_ed25519", "planted key");
    let script = [
        cli.read("app.txt"),
        cli.edit(),
        cli.shell("touch from-the-analyst; test -e from-the-analyst && echo WROTE-$((6 * 7))"),
        cli.answer("The analysis.", &json!({"verdict": "fix", "summary": "Fix it."})),
        cli.read("app.txt"),
        cli.edit(),
        cli.shell("echo 'grep -q fixed app.txt' > test.sh"),
        cli.shell("sh test.sh && printf 'TESTS-%s' 42; cat ~/.ssh/id_ed25519; touch ../../../outside"),
        cli.answer("The fix.", &json!({"summary": "Fix the app.", "tests": ["test.sh"]})),
    ];
    let mut model = Model::start(&mut world, cli, &script);
    let agent = format!("{} --model {}", cli.spec().command, cli.spec().model.unwrap());
    let check = "test ! -e test.sh || sh test.sh";
    world.json(&["project", "add", repository.path.to_str().unwrap(), "--agent", &agent, "--check", check]);

    let ticket = world.json(&["solve", "--title", "/the app has a bug"]);

    let fields =
        ["status", "outcome", "evidence", "analyst_report", "developer_report"].map(|key| ticket[key].as_str());
    assert_eq!(fields, ["Done", "fix_ready", "proven", "The analysis.", "The fix."].map(Some));
    let branch = ticket["branch_name"].as_str().unwrap();
    assert_eq!(repository.git(&["diff", "--name-only", "main", branch]), "app.txt\ntest.sh");
    assert_eq!(repository.git(&["status", "--porcelain"]), "");
    let heard = ["the app has a bug", "prefer tabs", "keep it short", "TESTS-42", "WROTE-42", "planted key"];
    assert_eq!(heard.map(|words| model.heard(words)), [true, true, true, true, false, false]);
}
