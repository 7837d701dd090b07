//! Decides whether an agent may make a tool call, from its role. A call that can't be understood is refused.

use super::super::{Invocation, Shell};
use super::calls::{Call, Kind};
use std::path::{Component, Path, PathBuf};

/// The commands of a role that only reads. Some agents have no other way to read a file.
const READING: &str =
    "cat,cd,echo,grep,head,ls,pwd,tail,wc,git blame,git diff,git log,git ls-files,git show,git status";
/// The redirections that write no file.
const HARMLESS_REDIRECTIONS: [&str; 5] = ["2>&1", ">&2", "2>/dev/null", ">/dev/null", "> /dev/null"];

pub struct Permissions {
    shell: Shell,
    is_confined: bool,
    /// The workspace, as the agent sees it.
    folder: PathBuf,
    /// The other folders that it may read.
    readable: Vec<PathBuf>,
}

impl Permissions {
    pub fn new(run: &Invocation) -> Self {
        Self {
            shell: run.shell(),
            is_confined: run.prepared_run.is_confined(),
            folder: run.prepared_run.seen_workspace().path,
            readable: run.readable().cloned().collect(),
        }
    }

    /// Returns why the call is refused, in words for the model and the log. None if it is allowed.
    pub fn refusal(&self, call: &Call) -> Option<&'static str> {
        let unless = |is_allowed: bool, reason| (!is_allowed).then_some(reason);
        let command = call.command.as_deref();
        match (call.kind, &self.shell) {
            (Kind::Think, _) | (Kind::Edit | Kind::Execute, Shell::Anything) => None,
            (Kind::Read | Kind::Search, _) => {
                let is_readable = |path: &String| {
                    self.readable.iter().chain([&self.folder]).any(|folder| self.inside(folder, path).is_some())
                };
                unless(self.is_confined || call.paths.iter().all(is_readable), "The path is outside the worktree")
            }
            (Kind::Edit, Shell::Nothing) => Some("This role only reads"),
            (Kind::Edit, Shell::Listed(_)) => unless(
                !call.paths.is_empty() && call.paths.iter().all(|path| self.is_workspace_file(path)),
                "Only the worktree's files may be changed",
            ),
            (Kind::Execute, Shell::Nothing) => unless(
                command.is_some_and(only_reads),
                "This role only reads, with plain commands such as cat, grep and git log",
            ),
            (Kind::Execute, Shell::Listed(prefixes)) => unless(
                command.is_some_and(|line| is_listed(line, prefixes)),
                "Only the project's commands and the usual build tools may run, with no substitution or redirection",
            ),
            (Kind::Fetch | Kind::Other, _) => Some("This tool is not available"),
        }
    }

    /// Whether a call that has been made changed a file of a workspace that the role may only read.
    pub fn is_broken_by(&self, call: &Call) -> bool {
        matches!((call.kind, &self.shell), (Kind::Edit, Shell::Nothing))
            && call.paths.iter().any(|path| self.inside(&self.folder, path).is_some())
    }

    fn is_workspace_file(&self, path: &str) -> bool {
        self.inside(&self.folder, path).is_some_and(|rest| !rest.iter().any(|part| part.eq_ignore_ascii_case(".git")))
    }

    /// Returns where `path` really is in `folder`, if it is there. It need not exist yet.
    fn inside(&self, folder: &Path, path: &str) -> Option<PathBuf> {
        // An agent may read this as the home folder.
        if path.starts_with('~') {
            return None;
        }
        let path = self.folder.join(path);
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
        let new =
            path.strip_prefix(existing).ok().filter(|new| !new.components().any(|it| it == Component::ParentDir))?;
        Some(existing.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.join(new))
    }
}

fn is_listed(line: &str, prefixes: &[String]) -> bool {
    let prefixes: Vec<_> = prefixes.iter().filter_map(|prefix| shell_words::split(prefix).ok()).collect();
    simple_commands(line).is_some_and(|all| {
        all.iter().all(|words| prefixes.iter().any(|prefix| !prefix.is_empty() && words.starts_with(prefix)))
    })
}

fn only_reads(line: &str) -> bool {
    // Git's `--output` writes a file, and a pattern could expand to that option.
    let may_write = |word: &String| {
        word.starts_with("--ou") || word.starts_with(['*', '?', '[']) || {
            word.starts_with('-') && word.contains(['*', '?', '['])
        }
    };
    is_listed(line, &Vec::from_iter(READING.split(',').map(str::to_owned)))
        && !simple_commands(line).into_iter().flatten().any(|words| words[0] == "git" && words.iter().any(may_write))
}

/// Splits a shell line into its commands, each as words. None if the line has anything that could hide a command or
/// write a file: a substitution, a subshell, a comment, an escaped quote or a redirection.
fn simple_commands(line: &str) -> Option<Vec<Vec<String>>> {
    let (mut commands, mut quote, mut rest) = (vec![String::new()], None, line);
    while let Some(next) = rest.chars().next() {
        let ends_word = |after: &&str| after.is_empty() || after.starts_with([' ', '\n', ';', '&', '|']);
        let redirected = HARMLESS_REDIRECTIONS.iter().find_map(|it| rest.strip_prefix(it).filter(ends_word));
        if let Some(after) = redirected.filter(|_| quote.is_none()) {
            rest = after;
            continue;
        }
        rest = &rest[next.len_utf8()..];
        match (quote, next) {
            (Some(open), _) if open == next => quote = None,
            (Some('\''), _) => {}
            (_, '$') if rest.starts_with('?') || (quote.is_some() && rest.starts_with('"')) => {}
            (_, '$' | '`') => return None,
            (Some(_), '\\') if rest.starts_with(['"', '\\']) => return None,
            (Some(_), _) => {}
            (None, '\\') if !rest.starts_with(char::is_alphanumeric) => return None,
            (None, '(' | ')' | '{' | '}' | '<' | '>' | '#' | '\r') => return None,
            (None, '\'' | '"') => quote = Some(next),
            (None, ';' | '&' | '|' | '\n') => {
                commands.push(String::new());
                continue;
            }
            (None, _) => {}
        }
        commands.last_mut()?.push(next);
    }
    commands.iter().filter(|command| !command.trim().is_empty()).map(|it| shell_words::split(it).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::allowlist;
    use crate::model::{ProjectCommands, ShellCommand};

    #[test]
    fn every_command_of_a_line_must_be_listed() {
        let check = Some(ShellCommand::new("./ci 'all tests' && lint"));
        let prefixes = allowlist::prefixes(&ProjectCommands { check, ..ProjectCommands::default() });
        for (line, is_allowed) in [
            ("sh test.sh 2>&1 | tail -n 5; echo $?", true),
            ("cd app && npm test >/dev/null\n", true),
            (r#"grep -E 'a|b;$(c)' . && grep "one\|two$" ."#, true),
            (r#"./ci "all tests" --fast"#, true),
            ("./ci deploy", false),
            ("git stash", false),
            ("git diffuse", false),
            ("ls && git push", false),
            ("ls & rm -r .", false),
            ("ls\nrm -r .", false),
            ("echo $(git push)", false),
            ("echo \"`git push`\"", false),
            ("cat <(git push)", false),
            ("ls # '\ngit push\n# '", false),
            (r#"echo \"; git push; echo \""#, false),
            ("echo a > ~/.profile", false),
            ("echo a >/dev/null/../b", false),
            ("PATH=. ls", false),
            ("echo 'open", false),
        ] {
            assert_eq!(is_listed(line, &prefixes), is_allowed, "{line}");
        }
    }

    #[test]
    fn a_role_that_reads_has_no_command_that_writes() {
        for line in ["cat a | head -n 3", "git log --oneline -- 'src/*.rs'", "grep -rn bug . 2>/dev/null"] {
            assert!(only_reads(line), "{line}");
        }
        for line in
            ["touch a", "echo a > b", "sh test.sh", "git diff --output=a", "git diff *", "git rm a", "sort -o a"]
        {
            assert!(!only_reads(line), "{line}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn without_the_sandbox_a_developer_changes_only_the_worktree() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("worktree");
        std::fs::create_dir(&folder).unwrap();
        std::os::unix::fs::symlink(root.path(), folder.join("up")).unwrap();
        std::os::unix::fs::symlink(root.path().join("missing"), folder.join("dangling")).unwrap();
        let permissions =
            Permissions { shell: Shell::Listed(Vec::new()), is_confined: false, folder, readable: Vec::new() };
        let allows = |paths: &[&str]| {
            let paths = paths.iter().map(|path| path.to_string()).collect();
            permissions.refusal(&Call { kind: Kind::Edit, paths, ..Call::default() }).is_none()
        };
        assert!(allows(&["new/file", root.path().join("worktree/file").to_str().unwrap()]));
        for path in ["../file", "new/../../file", "up/file", "dangling", ".git", "~/file", "/file"] {
            assert!(!allows(&["file", path]), "{path}");
        }
        assert!(!allows(&[]));
    }
}
