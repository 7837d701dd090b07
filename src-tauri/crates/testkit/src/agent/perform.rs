//! Performs a script. This is the program `scripted-agent`.

use super::{ANY_ROLE, Condition, NO_SCRIPT, Script, Step, with_verdict};
use serde_json::json;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio, exit};
use std::time::Duration;

/// Reads the prompt from stdin, and performs the script of the role in `$ORCHAI_ROLE`. `scripts` is a JSON object with
/// a script for each role.
pub fn perform(scripts: &str) -> io::Result<()> {
    let scripts: BTreeMap<String, Script> = serde_json::from_str(scripts)?;
    let agent = Agent { prompt: io::read_to_string(io::stdin())? };
    match scripts.get(&variable("ORCHAI_ROLE")).or(scripts.get(ANY_ROLE)) {
        Some(script) => agent.run(script),
        None => exit(NO_SCRIPT),
    }
}

struct Agent {
    prompt: String,
}

impl Agent {
    fn run(&self, script: &Script) -> io::Result<()> {
        script.0.iter().try_for_each(|step| self.step(step))
    }

    fn step(&self, step: &Step) -> io::Result<()> {
        match step {
            Step::Print(text) => print(&self.fill(text)),
            Step::PrintError(text) => io::stderr().write_all(self.fill(text).as_bytes()),
            Step::Write { path, text } => fs::write(self.path(path), self.fill(text)),
            Step::Append { path, text } => {
                File::options().create(true).append(true).open(self.path(path))?.write_all(self.fill(text).as_bytes())
            }
            Step::Remove(path) => fs::remove_file(self.path(path)),
            Step::WaitUntil(condition) => {
                while !self.holds(condition) {
                    std::thread::sleep(Duration::from_millis(10));
                }
                Ok(())
            }
            Step::If { condition, then, otherwise } => self.run(if self.holds(condition) { then } else { otherwise }),
            Step::Exit(code) => exit(*code),
            Step::KeepBothSides(path) => {
                let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it));
                let kept: String = self.read(path).split_inclusive('\n').filter(|line| !is_marker(line)).collect();
                fs::write(self.path(path), kept)
            }
            Step::Split => print(&self.plan()),
            Step::Shell(lines) => self.shell(lines),
        }
    }

    fn holds(&self, condition: &Condition) -> bool {
        match condition {
            Condition::Contains { text, part } => self.fill(text).contains(&self.fill(part)),
            Condition::Equal(left, right) => self.fill(left) == self.fill(right),
            Condition::Exists(path) => self.path(path).exists(),
            Condition::Not(condition) => !self.holds(condition),
            Condition::All(conditions) => conditions.iter().all(|condition| self.holds(condition)),
        }
    }

    /// Replaces the placeholders in `text`. What they stand for is not searched for more.
    fn fill(&self, text: &str) -> String {
        let mut parts = text.split('<');
        let start = parts.next().unwrap_or_default().to_owned();
        parts.fold(start, |filled, part| {
            let replaced = part.split_once('>').and_then(|(name, rest)| Some(self.placeholder(name)? + rest));
            filled + &replaced.unwrap_or_else(|| format!("<{part}"))
        })
    }

    fn placeholder(&self, name: &str) -> Option<String> {
        match name.split_once(':').unwrap_or((name, "")) {
            ("prompt", "") => Some(self.prompt.clone()),
            ("title", "") => Some(self.title().to_owned()),
            ("env", name) => Some(variable(name)),
            ("file", path) => Some(self.read(path)),
            ("lines", path) => Some(self.read(path).lines().count().to_string()),
            _ => None,
        }
    }

    fn path(&self, path: &str) -> PathBuf {
        let path = self.fill(path);
        path.strip_prefix("notes/")
            .map_or_else(|| PathBuf::from(&path), |name| Path::new(&variable("NOTES")).join(name))
    }

    /// A missing file reads as empty.
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    fn title(&self) -> &str {
        self.prompt.lines().find_map(|line| Some(line.strip_prefix("## #")?.split_once(": ")?.1)).unwrap_or_default()
    }

    fn plan(&self) -> String {
        let count = |rest: &str| rest.split_once(" subtasks")?.0.parse().ok();
        let count: usize = self.prompt.split("exactly ").find_map(count).unwrap_or_default();
        let (title, is_chain) = (self.title(), !variable("CHAIN").is_empty());
        let subtask = |index: usize| {
            let (name, before) = (format!("{title}-{}", index + 1), index.checked_sub(1).filter(|_| is_chain));
            json!({"title": name, "body": format!("Write {name}.txt"), "depends_on": Vec::from_iter(before)})
        };
        let subtasks: Vec<_> = (0..count).map(subtask).collect();
        let verdict = json!({"kind": "feature", "summary": format!("The goal of {title}."), "subtasks": subtasks});
        with_verdict("Planned.", &verdict) + "\n"
    }

    fn shell(&self, lines: &str) -> io::Result<()> {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("prompt=$(cat)\n{lines}")]).env("title", self.title()).stdin(Stdio::piped());
        let mut shell = shell.spawn()?;
        shell.stdin.take().expect("stdin is piped").write_all(self.prompt.as_bytes())?;
        let status = shell.wait()?;
        if status.success() { Ok(()) } else { exit(status.code().unwrap_or(1)) }
    }
}

fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush())
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}
