//! Real git repositories, cut off from the machine's own configuration.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Repository {
    pub path: PathBuf,
}

impl Repository {
    /// A repository on `main` whose one commit holds `files`.
    pub fn new(path: impl Into<PathBuf>, files: &[(&str, &str)]) -> Self {
        let repository = Self { path: path.into() };
        std::fs::create_dir_all(&repository.path).unwrap();
        repository.git(&["init", "--initial-branch=main"]);
        repository.git(&["config", "user.name", "Test"]);
        repository.git(&["config", "user.email", "test@example.test"]);
        repository.commit("Start", files);
        repository
    }

    pub fn at(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned() }
    }

    /// Runs git, which must succeed, and returns its output without the last line break.
    pub fn git(&self, args: &[&str]) -> String {
        let output = Command::new("git")
            .args(args)
            .current_dir(&self.path)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .output()
            .unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let path = self.path.join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path.join(file)).unwrap()
    }

    /// Writes `files`, commits them and returns the commit's id.
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for (file, content) in files {
            self.write(file, content);
            self.git(&["add", "--force", "--", file]);
        }
        self.git(&["commit", "--allow-empty", "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }
}
