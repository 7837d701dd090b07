//! The refs that keep the tests of reproducers and challengers from git's garbage collection.

use crate::model::{AttemptId, Project};

pub fn tests_ref(project: &Project, attempt: &AttemptId) -> String {
    format!("{}{attempt}", tests_refs(project))
}

pub(super) fn tests_refs(project: &Project) -> String {
    format!("refs/orchai/tests/{}/", project.id)
}
