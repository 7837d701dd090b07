//! The end of a role's prompt, which tells the agent how to return its report and its verdict.

use super::clis::Cli;
use crate::model::{AgentSpec, Role};

pub fn verdict_instructions(spec: &AgentSpec, role: Role) -> String {
    let (example, meaning) = match role {
        Role::Resolver => {
            return "End with a short report in Markdown of how you resolved each conflict, and why.".to_owned();
        }
        Role::Explainer => return "Your last message is your whole answer.".to_owned(),
        Role::Analyst => (
            r#"{"verdict": "fix", "summary": "One sentence."}"#,
            "`verdict` is `fix` (a change to this repository resolves the ticket), `no_change` (nothing here needs to \
             change), `need_info` (put your question in `summary`) or `too_big` (more than one reviewable change).",
        ),
        Role::Developer => (
            r#"{"summary": "One sentence on what you changed.", "tests": ["path/of/a/test"], "replies": [{"comment": 1, "body": "…"}]}"#,
            "`tests` lists the test files that you added or changed to show the bug, from the repository's root. \
             Leave it empty if there is none. `replies` answers each numbered comment that you were asked to act on: \
             what you changed, or why you did not. If something kept you from the work, such as a refused command, add \
             `\"blocked\": true` and say what it was in `summary`.",
        ),
        Role::Reproducer => (
            r#"{"verdict": "test", "summary": "One sentence.", "tests": ["path/of/a/test"]}"#,
            "`verdict` is `test` (you wrote one, whether or not it fails), `need_info` (put your question for the \
             reporter in `summary`) or `not_testable`. `tests` lists your test files, from the repository's root.",
        ),
        Role::Challenger => (
            r#"{"summary": "One sentence on what your tests cover.", "tests": ["path/of/a/test"]}"#,
            "`tests` lists your test files, from the repository's root. Leave it empty if there is none.",
        ),
        Role::Reviewer => (
            r#"{"verdict": "approve", "summary": "One sentence.", "comments": [{"path": "a/file", "line": 1, "body": "…"}]}"#,
            "`verdict` is `approve` or `request_changes`. `line` counts from 1 in the file as the fix leaves it.",
        ),
        Role::Planner => (
            r#"{"kind": "feature", "summary": "The goal, in a few sentences.", "subtasks": [{"title": "…", "body": "…", "depends_on": []}, {"title": "…", "body": "…", "depends_on": [0]}]}"#,
            "`kind` is `feature`, `bug`, `task` or `wont_fix`. `depends_on` lists places in `subtasks`, counted from 0.",
        ),
        Role::Integrator => (
            r#"{"summary": "One sentence.", "subtasks": [{"title": "…", "body": "…", "depends_on": []}]}"#,
            "`subtasks` are the corrections, and none means that the whole is coherent. `depends_on` lists places in \
             `subtasks`, counted from 0.",
        ),
    };
    let how = if Cli::of(spec).is_some_and(|cli| cli.structured) {
        "Finish with your structured output. Put your whole report, in Markdown, in its `report` field. \
         Its other fields are your verdict, as in this example:"
    } else {
        "Your last message is your whole report, in Markdown. End it with your verdict in a fenced `json` block, \
         as in this example:"
    };
    format!("{how}\n\n```json\n{example}\n```\n\n{meaning}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::verdict::from_text;

    #[test]
    fn the_example_in_each_instruction_is_a_valid_verdict() {
        for role in [
            Role::Analyst,
            Role::Developer,
            Role::Reviewer,
            Role::Planner,
            Role::Integrator,
            Role::Reproducer,
            Role::Challenger,
        ] {
            let (_, verdict) = from_text(role, &verdict_instructions(&AgentSpec::named("own"), role));
            assert!(matches!(verdict, Ok(Some(_))), "{role}: {verdict:?}");
        }
    }
}
