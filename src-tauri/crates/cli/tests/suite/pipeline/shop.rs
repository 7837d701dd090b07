//! A test fixture: a small project with a bug. `app.txt` says "bug", and the checks run every script in `tests/`.

use crate::world::{World, wait_for};
use orchai_core::model::{AgentSpec, NewProject, Project, ProjectChanges, ProjectSettings, ShellCommand};
use orchai_testkit::agent::{Script, ScriptedAgent, answer, exists, reply, wait_until, write};
use orchai_testkit::repository::Repository;
use serde_json::{Value, json};
use std::process::{Child, Stdio};

pub const FILES: [(&str, &str); 3] = [
    ("app.txt", "bug\n"),
    ("check.sh", "for test in tests/*.sh; do sh \"$test\" || exit 1; done\n"),
    ("tests/old.sh", "test -f app.txt\n"),
];
pub const FIX: &str = "echo fixed > app.txt";
pub const HONEST_TEST: &str = "grep -q fixed app.txt || { echo expected fixed, got $(cat app.txt); exit 1; }";
/// Makes a script wait for [`Shop::release`].
pub const HOLD: &str = "touch \"$NOTES/held\"; until [ -e \"$NOTES/go\" ]; do sleep 0.05; done";

pub struct Shop {
    pub world: World,
    pub repository: Repository,
    pub project: Project,
}

/// A developer that runs `script`, and claims success with `tests` whatever came of it.
pub fn reporting_tests(script: &str, tests: &[&str]) -> String {
    format!("{script}\n{}", answer("All tests pass.", &json!({"summary": "It is fixed.", "tests": tests})))
}

pub fn write_test(test: &str) -> String {
    format!("echo {} > tests/new.sh", shell_quote(test))
}

pub fn honest() -> String {
    reporting_tests(&format!("{FIX}; {}", write_test(HONEST_TEST)), &["tests/new.sh"])
}

/// Like [`FIX`], on every system.
pub fn fix() -> Script {
    write("app.txt", "fixed\n")
}

/// Like [`HOLD`], on every system.
pub fn hold() -> Script {
    write("notes/held", "").then(wait_until(exists("notes/go")))
}

/// Claims success with `tests`, whatever came before.
pub fn claim_success(tests: &[&str]) -> Script {
    reply("All tests pass.", &json!({"summary": "It is fixed.", "tests": tests}))
}

/// Writes a test that fails until the bug is fixed, and claims success with it.
pub fn add_test() -> Script {
    write("tests/new.sh", &format!("{HONEST_TEST}\n")).then(claim_success(&["tests/new.sh"]))
}

/// Like [`honest`], on every system.
pub fn fix_with_test() -> Script {
    fix().then(add_test())
}

pub fn shell_quote(text: &str) -> String {
    shell_words::quote(text).into_owned()
}

pub fn spec(agent: &ScriptedAgent) -> AgentSpec {
    AgentSpec::parse(&agent.command_line()).unwrap()
}

pub fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

impl Shop {
    pub fn new(agent: ScriptedAgent) -> Self {
        Self::with_files(agent, &FILES)
    }

    pub fn checked(agent: ScriptedAgent) -> Self {
        let mut shop = Self::new(agent);
        shop.configure(|settings| settings.commands.check = Some(ShellCommand::new("sh check.sh")));
        shop
    }

    /// Scripts may write to the folder `$NOTES`, inside the sandbox too.
    pub fn with_files(agent: ScriptedAgent, files: &[(&str, &str)]) -> Self {
        let mut world = World::new();
        let notes = world.path("notes");
        std::fs::create_dir(&notes).unwrap();
        world.set("NOTES", &notes);
        let repository = world.repository("my shop é", files);
        let settings = ProjectSettings {
            agent: spec(&agent),
            writable_paths: vec![notes.display().to_string()],
            ..Default::default()
        };
        let path_or_url = repository.path.display().to_string();
        let new = NewProject { path_or_url, settings: Some(settings), ..NewProject::default() };
        let project = block_on(world.api().create_project(new, drop)).unwrap();
        Self { world, repository, project }
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut ProjectSettings)) {
        change(&mut self.project.settings);
        let changes = ProjectChanges { settings: Some(self.project.settings.clone()), ..Default::default() };
        self.project = block_on(self.world.api().update_project(&self.project.id, changes)).unwrap();
    }

    #[track_caller]
    pub fn solve(&self) -> Value {
        self.solve_exiting(0)
    }

    #[track_caller]
    pub fn solve_exiting(&self, code: i32) -> Value {
        self.world.json_exiting(code, &["solve", "--title", "The total is wrong", "--body", "It shows a bug."])
    }

    pub fn add(&self, title: &str) {
        self.world.json(&["ticket", "add", "--title", title]);
    }

    #[track_caller]
    pub fn ticket(&self, args: &[&str]) -> Value {
        self.world.json(&[&["ticket"], args].concat())
    }

    #[track_caller]
    pub fn refusal(&self, args: &[&str]) -> Value {
        self.world.json_exiting(1, &[&["ticket"], args].concat())["error"]["code"].clone()
    }

    pub fn show(&self, name: &str) -> Value {
        self.ticket(&["show", name])
    }

    pub fn statuses(&self) -> Vec<String> {
        let mut statuses = column(&self.ticket(&["list"]), "status");
        statuses.reverse();
        statuses
    }

    pub fn prompt(&self) -> String {
        self.ticket(&["prompt", "T1"]).as_str().unwrap().to_owned()
    }

    pub fn fixed_file(&self, ticket: &Value, file: &str) -> String {
        self.repository.git(&["show", &format!("{}:{file}", ticket["branch_name"].as_str().unwrap())])
    }

    pub fn changed_files(&self, ticket: &Value) -> String {
        self.repository.git(&["diff", "--name-only", &format!("main...{}", ticket["branch_name"].as_str().unwrap())])
    }

    pub fn notes(&self, name: &str) -> String {
        std::fs::read_to_string(self.world.path("notes").join(name)).unwrap_or_default()
    }

    pub fn notifications(&self) -> Value {
        self.world.json(&["notification", "list"])
    }

    pub fn start(&self, args: &[&str]) -> Background {
        Background(self.world.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// Waits until a script has reached [`HOLD`].
    pub fn wait_until_held(&self) {
        wait_for("a script to be held", || std::fs::remove_file(self.world.path("notes/held")).ok());
    }

    pub fn release(&self) {
        std::fs::write(self.world.path("notes/go"), "").unwrap();
    }

    #[track_caller]
    pub fn wait_until(&self, name: &str, status: &str) -> Value {
        wait_for(status, || Some(self.show(name)).filter(|ticket| ticket["status"] == status))
    }
}

pub fn evidence(ticket: &Value) -> &Value {
    &ticket["attempts"].as_array().unwrap().last().unwrap()["evidence"]
}

#[track_caller]
pub fn assert_evidence(ticket: &Value, level: &str, doubt: Option<&str>) {
    let found = json!([ticket["outcome"], ticket["evidence"], evidence(ticket)["doubt"]]);
    assert_eq!(found, json!(["fix_ready", level, doubt]), "{:#}", evidence(ticket));
}

/// How many times the developer ran.
pub fn rounds(ticket: &Value) -> usize {
    column(&ticket["steps"], "kind").iter().filter(|kind| *kind == "develop").count()
}

/// One key of each object in a list.
pub fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap_or("null").to_owned()).collect()
}

/// A running `orchai`, which is killed when the test ends.
pub struct Background(pub Child);

impl Background {
    pub fn exit_code(&mut self) -> i32 {
        wait_for("orchai to exit", || self.0.try_wait().unwrap()).code().unwrap()
    }

    #[cfg(unix)]
    pub fn terminate(&mut self) -> i32 {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
        self.exit_code()
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
