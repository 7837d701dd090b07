prove-started = Proving a change of { $count ->
        [one] one file
       *[other] { $count } files
    } since { $base }.
prove-no-change = There is nothing to prove: no file differs from the base, { $base }.
prove-no-change-hint = Name an earlier base, or name the commit to prove, such as HEAD.
prove-no-project = { $folder } is not a checkout of any project in Orchai.
prove-no-project-hint = Ask the user to add it with `orchai project add`. The commands come from the project's settings.
prove-other-project = { $folder } is not a checkout of the project { $project }.
prove-other-project-hint = Use { $path } or one of its worktrees, or name no project.
prove-no-base = The base branch { $branch } is not in this repository.
prove-no-parent = The commit { $commit } has no parent here to compare it with.
prove-unrelated-base = No commit was found that the change shares with { $base }.
prove-base-hint = Name the branch or the commit that the change starts from as the base.
prove-shallow-hint = This is a shallow clone. Fetch the base and the history since, such as with `git fetch --unshallow origin main:refs/remotes/origin/main`, and name that base.
prove-too-large-hint = Add generated files to `.gitignore`, or commit the change and prove that commit.
prove-no-check = There is no command that runs the tests.
prove-no-check-hint = Give one with `--check CMD`, name a committed settings file with `--settings FILE`, or set one for the project.
prove-no-check-guess-hint = The repository's files suggest: orchai prove { $options }
prove-no-check-agent-hint = Ask the user to set one with `orchai project set --check CMD`.
prove-settings-missing = The base, { $base }, has no file { $file }.
prove-settings-missing-hint = The file is read from the base, so that a change can't choose its own checks. Merge the file first, or give `--check CMD`.
