//! A test fixture: one large ticket, "Export", and scripted agents for it.

use crate::pipeline::shop::{Shop, claim_success};
use crate::world::wait_for;
use orchai_testkit::agent::*;
use orchai_testkit::github::{Account, DEVELOPER, FakeGithub, Issue, MAINTAINER};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Local,
    Github,
}

/// For the subtask given to [`Job::time_out`].
pub fn fail_then_hang() -> Script {
    either(exists("notes/hang"), hang(), exit(1))
}

/// Waits until the agents of all these subtasks have come this far.
pub fn meet(titles: &[&str]) -> Script {
    let arrived = titles.iter().map(|title| exists(&format!("notes/in-{title}")));
    write("notes/in-<title>", "").then(wait_until(Condition::All(arrived.collect())))
}

pub fn document_if_asked() -> Script {
    when(prompt_has("Document it"), write("docs.txt", ""))
}

pub fn approve() -> Script {
    reply("Good.", &json!({"verdict": "approve", "summary": "Good."}))
}

pub fn request_changes(words: &str) -> Script {
    reply(words, &json!({"verdict": "request_changes", "summary": words}))
}

/// A reviewer that approves every subtask, but this one only when it is documented.
pub fn wanting_docs_in(title: &str) -> Script {
    either(title_is(title).and(!exists("docs.txt")), request_changes("Document it"), approve())
}

pub struct Crew {
    pub planner: Script,
    pub developer: Script,
    pub reviewer: Script,
    pub resolver: Script,
    pub integrator: Script,
}

impl Default for Crew {
    fn default() -> Self {
        let test = write("tests/<title>.sh", "test -f <title>.txt\n");
        Self {
            planner: Step::Split.into(),
            developer: write("<title>.txt", "done\n").then(test).then(claim_success(&["tests"])),
            reviewer: approve(),
            resolver: Script::from(Step::KeepBothSides("app.txt".into())).then(say("Kept both.")),
            integrator: reply("It all fits. Fixes #999, @everyone.", &json!({"summary": "Coherent."})),
        }
    }
}

impl Crew {
    pub fn before_developer(self, script: impl Into<Script>) -> Self {
        Self { developer: script.into().then(self.developer), ..self }
    }

    pub fn agent(&self) -> ScriptedAgent {
        ScriptedAgent::developing(self.developer.clone())
            .role("explainer", say("It is so."))
            .role("planner", self.planner.clone())
            .role("reviewer", self.reviewer.clone())
            .role("resolver", self.resolver.clone())
            .role("integrator", self.integrator.clone())
    }
}

pub struct Job {
    pub shop: Shop,
    /// The project's `origin`, with either delivery.
    pub hub: FakeGithub,
    pub on_github: bool,
    request: Vec<String>,
}

/// Makes two tests of each scenario, one for each delivery.
macro_rules! for_each_delivery {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use super::Delivery;
            #[test] fn local() { super::$test(Delivery::Local) }
            #[test] fn github() { super::$test(Delivery::Github) }
        }
    )*};
}
pub(crate) use for_each_delivery;

pub fn log_in(shop: &Shop, hub: &FakeGithub, account: Account) {
    let run = shop.world.run_with_input(&["login", "github", "--api-url", &hub.api_url()], account.token);
    assert_eq!(run.code, 0, "{}", run.stderr);
}

impl Job {
    pub fn new(delivery: Delivery, crew: Crew) -> Self {
        let shop = Shop::checked(crew.agent());
        let hub = FakeGithub::start(&shop.repository);
        let on_github = delivery == Delivery::Github;
        let request = if on_github {
            log_in(&shop, &hub, DEVELOPER);
            vec![hub.issue_url(hub.open_issue(MAINTAINER, "Export", "As CSV and PDF."))]
        } else {
            ["--title", "Export", "--body", "As CSV and PDF."].map(String::from).to_vec()
        };
        Self { shop, hub, on_github, request }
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

    /// Retries a failed subtask alone, under a timeout that a healthy agent could miss on a busy machine.
    pub fn time_out(&mut self, title: &str) {
        let (usual, id) = (self.shop.project.settings.timeout_secs, self.subtask(title)["id"].take());
        std::fs::write(self.shop.world.path("notes/hang"), "").unwrap();
        self.shop.configure(|settings| settings.timeout_secs = 1);
        self.shop.world.json_exiting(1, &["ticket", "retry", id.as_str().unwrap(), "--wait"]);
        self.shop.configure(|settings| settings.timeout_secs = usual);
    }

    pub fn root(&self) -> &str {
        if self.on_github { "1" } else { "T1" }
    }

    pub fn feature(&self) -> String {
        format!("orchai/{}-feature", self.root())
    }

    /// Runs git where the work lands.
    pub fn git(&self, args: &[&str]) -> String {
        if self.on_github { self.hub.repository().git(args) } else { self.shop.repository.git(args) }
    }

    pub fn tip(&self, branch: &str) -> String {
        self.git(&["rev-parse", branch])
    }

    /// The files, tests aside, that the feature branch changes.
    pub fn landed(&self) -> Vec<String> {
        self.git(&["diff", "--name-only", "main", &self.feature(), "--", ":!tests"]).lines().map(String::from).collect()
    }

    pub fn pulls_into(&self, base: &str) -> Vec<Issue> {
        self.hub.pulls().into_iter().filter(|issue| issue.pull.as_ref().unwrap().base == base).collect()
    }

    pub fn pull_of(&self, title: &str) -> Issue {
        wait_for("a pull request", || self.hub.pulls().into_iter().rfind(|pull| pull.title == title))
    }

    /// The work ended in one result for a person, with the trunk untouched. Returns its summary.
    #[track_caller]
    pub fn assert_one_result(&self) -> String {
        let ticket = self.shop.show(self.root());
        for repository in [&self.shop.repository, &self.hub.repository()] {
            assert_eq!(repository.git(&["rev-list", "--count", "main"]), "1");
        }
        assert_eq!(self.shop.repository.git(&["status", "--porcelain"]), "");
        if !self.on_github {
            assert_eq!(ticket["outcome"], "fix_ready");
            assert_eq!(
                self.tip(&format!("{}^{{tree}}", ticket["branch_name"].as_str().unwrap())),
                self.tip(&format!("{}^{{tree}}", self.feature()))
            );
            assert_eq!(self.hub.repository().git(&["for-each-ref", "--format=%(refname)"]), "refs/heads/main");
            return ticket["developer_report"].as_str().unwrap().to_owned();
        }
        let [result] = self.pulls_into("main").try_into().unwrap();
        assert_eq!(
            (&ticket["outcome"], &result.closed, result.pull.unwrap().head),
            (&json!("pull_request"), &None, self.feature())
        );
        result.body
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
