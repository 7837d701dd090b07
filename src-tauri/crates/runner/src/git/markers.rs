//! Writes the names of branches on conflict markers. Git labels each side with the revision that it was given, and the
//! sides of Orchai's merges are commits with no name.

use super::Repository;
use super::command::records;
use super::merge::SIDE_LABELS;
use super::status::Entry;
use crate::error::Result;
use crate::model::TreeId;
use regex::bytes::{Captures, Regex};

impl Repository {
    /// Returns a copy of the tree of a conflict, in which the markers of `files` name `target` and `fix`.
    pub async fn name_conflict_sides(
        &self,
        tree: &TreeId,
        files: &[String],
        [target, fix]: [&str; 2],
    ) -> Result<TreeId> {
        let label = format!(r"(?m)^(<+|>+) [0-9a-f]+\^\{{/({}|{})\}}", SIDE_LABELS[0], SIDE_LABELS[1]);
        let label = Regex::new(&label).expect("a valid pattern");
        let name =
            |found: &Captures| [&found[1], b" ", if found[1][0] == b'<' { target } else { fix }.as_bytes()].concat();
        let mut entries = Vec::new();
        for path in files {
            let listed = self.git.call(["--literal-pathspecs", "ls-tree", "-z", tree, "--", path]).bytes().await?;
            let entry = String::from_utf8_lossy(records(&listed).next().unwrap_or_default()).into_owned();
            let [mode, "blob", id, ..] = entry.split([' ', '\t']).collect::<Vec<_>>()[..] else { continue };
            let named = label.replace_all(&self.blob(id).await?, name).into_owned();
            let id = self.git.call(["hash-object", "-w", "--stdin"]).input(named).text().await?;
            entries.push(Entry { path: path.clone().into_bytes(), content: format!("{mode} {id}") });
        }
        self.tree_with(tree, &entries).await
    }
}
