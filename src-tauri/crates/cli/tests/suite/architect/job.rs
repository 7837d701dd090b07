//! One large ticket, "Export", and a crew of scripted agents for it. Scripts find their ticket's title in `$title`.

use crate::pipeline::shop::{Shop, claiming};
use orchai_testkit::agent::{ScriptedAgent, answer};
use orchai_testkit::repository::Repository;
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Local,
    Github,
}

/// Splits "X" into "X-1", "X-2"… as many as the prompt asks for. With `$CHAIN` set, each depends on the one before.
pub const PLANNER: &str = r#"count=$(printf %s "$prompt" | sed -n 's/.*exactly \([0-9]*\) subtasks.*/\1/p')
parts=$(for n in $(seq $count); do
  [ -n "$CHAIN" ] && [ $n -gt 1 ] && after=$((n - 2))
  printf '{"title": "%s", "body": "Write %s.txt", "depends_on": [%s]}\n' $title-$n $title-$n "$after"
done | paste -sd,)
printf 'Planned.\n\n```json\n{"kind": "feature", "summary": "The goal of %s.", "subtasks": [%s]}\n```\n' $title "$parts""#;

pub fn approve() -> String {
    answer("Good.", &json!({"verdict": "approve", "summary": "Good."}))
}

pub fn request_changes(words: &str) -> String {
    answer(words, &json!({"verdict": "request_changes", "summary": words}))
}

pub struct Crew {
    pub planner: String,
    pub developer: String,
    pub reviewer: String,
    pub resolver: String,
    pub integrator: String,
}

impl Default for Crew {
    fn default() -> Self {
        Self {
            planner: PLANNER.into(),
            developer: claiming("echo done > $title.txt; echo \"test -f $title.txt\" > tests/$title.sh", &["tests"]),
            reviewer: approve(),
            resolver: "sed -i '/^<<<<<<<\\|^=======\\|^>>>>>>>/d' app.txt; echo Kept both.".into(),
            integrator: answer("It all fits. Fixes #999, @everyone.", &json!({"summary": "Coherent."})),
        }
    }
}

impl Crew {
    pub fn before_developer(self, script: &str) -> Self {
        Self { developer: format!("{script}\n{}", self.developer), ..self }
    }

    pub fn agent(&self) -> ScriptedAgent {
        let titled =
            |script| format!("title=$(printf %s \"$prompt\" | sed -n 's/^## #[^:]*: //p' | head -1)\n{script}");
        ScriptedAgent::developing(titled(&self.developer))
            .role("planner", titled(&self.planner))
            .role("reviewer", titled(&self.reviewer))
            .role("resolver", titled(&self.resolver))
            .role("integrator", titled(&self.integrator))
    }
}

pub struct Job {
    pub shop: Shop,
    /// The project's `origin`.
    pub remote: Repository,
    request: Vec<String>,
    root: String,
    delivery: Delivery,
}

impl Job {
    pub fn new(delivery: Delivery, crew: Crew) -> Self {
        let shop = Shop::checked(crew.agent());
        let remote = Repository::at(shop.world.path("remote.git"));
        shop.repository.git(&["clone", "--bare", ".", remote.path.to_str().unwrap()]);
        shop.repository.git(&["remote", "add", "origin", remote.path.to_str().unwrap()]);
        Self { shop, remote, request: vec!["--title".into(), "Export".into()], root: "T1".into(), delivery }
    }

    pub fn command<'a>(&'a self, options: &[&'a str]) -> Vec<&'a str> {
        ["architect"]
            .into_iter()
            .chain(self.request.iter().map(String::as_str))
            .chain(options.iter().copied())
            .collect()
    }

    #[track_caller]
    pub fn architect(&self, exit: i32, options: &[&str]) -> Value {
        self.shop.world.json_exiting(exit, &self.command(options))
    }

    pub fn feature(&self) -> String {
        format!("orchai/{}-feature", self.root)
    }

    /// Where the work lands.
    pub fn landing_place(&self) -> &Repository {
        if self.delivery == Delivery::Github { &self.remote } else { &self.shop.repository }
    }

    pub fn tip(&self, branch: &str) -> String {
        self.landing_place().git(&["rev-parse", branch])
    }

    #[track_caller]
    pub fn subtask(&self, title: &str) -> Value {
        self.find_subtask(title).unwrap()
    }

    pub fn find_subtask(&self, title: &str) -> Option<Value> {
        let tickets = self.shop.ticket(&["list"]);
        let found = tickets.as_array().unwrap().iter().find(|ticket| ticket["title"] == title)?;
        Some(self.shop.show(found["id"].as_str().unwrap()))
    }
}

/// The titles of the subtasks right under a tree's root.
pub fn titles(tree: &Value) -> Vec<&str> {
    tree["subtasks"].as_array().unwrap().iter().map(|subtask| subtask["ticket"]["title"].as_str().unwrap()).collect()
}
