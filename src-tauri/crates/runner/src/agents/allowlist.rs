//! The commands that a developer agent may run when there is no sandbox.
//!
//! The list stops an agent from running `git stash`, `git push` or `sudo` by mistake. It can't stop a hostile agent,
//! because any test runner runs code that the agent wrote.

use crate::model::ProjectCommands;

const USUAL: &str = "bash bun bundle cargo cmake composer ctest deno dotnet go gradle ./gradlew make mvn ./mvnw node npm \
    npx php pnpm poetry pytest python python3 ruby sh tox uv vendor/bin/phpunit yarn \
    cat cd diff echo grep head ls mkdir pwd sort tail test wc";
const GIT: &str = "blame diff grep log ls-files mv rm show status";

/// Lists the prefixes of the allowed commands.
pub fn prefixes(commands: &ProjectCommands) -> Vec<String> {
    let lines = [&commands.setup, &commands.check, &commands.test].into_iter().flatten();
    let own = lines.flat_map(|command| command.line.split(['&', '|', ';', '\n'])).filter_map(|part| {
        // The CLIs' rules have no way to escape these.
        let plain = part.split(['{', '(', ')', ',', '*', '>', '<']).next()?.trim().trim_end_matches(" 2");
        plain.contains(char::is_alphabetic).then(|| plain.to_owned())
    });
    let git = GIT.split(' ').map(|verb| format!("git {verb}"));
    own.chain(USUAL.split(' ').map(str::to_owned)).chain(git).collect()
}
