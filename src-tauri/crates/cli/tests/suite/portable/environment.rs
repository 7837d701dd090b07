//! Which of the user's environment variables an agent gets.

use crate::pipeline::shop::*;
use orchai_testkit::agent::*;

#[test]
fn a_secret_is_withheld_however_its_name_is_spelled() {
    let names = ["gh_token", "Gitlab_Token", "Editor_Theme"];
    let seen = names.map(|name| format!("<env:{name}>")).join(",");
    let mut shop = Shop::new(ScriptedAgent::developing(write("notes/seen", &seen)));
    names.into_iter().for_each(|name| shop.world.set(name, "value"));
    shop.solve();
    assert_eq!(shop.notes("seen"), ",,value");
}
