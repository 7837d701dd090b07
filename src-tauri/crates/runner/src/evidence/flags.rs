//! Finds, file by file, the changes that could make checks pass for the wrong reason.

use super::change::paths;
use crate::model::{ChangeKind, ChangedFile, Flag, FlagKind};

/// Returns the flags for a change. A script that one of the project's `command_lines` names counts as build
/// configuration too.
pub fn flags(changes: &[ChangedFile], command_lines: &[&str]) -> Vec<Flag> {
    let is_build = |path: &str| {
        paths::is_manifest(path)
            || paths::is_build_script(path)
            || paths::is_runner_config(path)
            || paths::is_named_by(path, command_lines)
    };
    let flag = |file: &ChangedFile| {
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let only_grows = file.deletions == 0 && !file.binary && file.old_path.is_none();
        let kind = if paths::is_ci(old_path) || paths::is_ci(&file.path) {
            FlagKind::CiChanged
        } else if paths::is_test(old_path) && file.kind == ChangeKind::Deleted {
            FlagKind::TestDeleted
        } else if paths::is_test(old_path) && file.kind != ChangeKind::Added && !only_grows {
            FlagKind::TestChanged
        } else if is_build(old_path) || is_build(&file.path) {
            FlagKind::BuildChanged
        } else {
            return None;
        };
        Some(Flag { kind, path: old_path.clone() })
    };
    changes.iter().filter_map(flag).collect()
}
