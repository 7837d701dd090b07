### Projects and their settings file

branch-unknown = The repository has no branch named { $typed }.
branch-unknown-hint = Fetch it first, or pick one of these: { $branches }.
copy-outside-repository = { $typed } can't be copied: it is not a file inside the repository.
copy-outside-repository-hint = Give a path from the repository's top, such as .env or config/*.local.yml.
export-has-secret = Nothing was exported: { $table } contains what looks like a token or a password.
export-has-secret-hint = Move it to a copied file such as .env, or to the tool's own login, then export again.
folder-is-file = { $folder } is not a folder.
folder-is-worktree = { $folder } is one of Orchai's own worktrees.
folder-is-worktree-hint = Give the repository that it was made from.
folder-missing = { $folder } does not exist.
folder-not-given = No folder was given.
folder-not-given-hint = Give the folder of a git repository.
folder-not-tracked = { $folder } is not a git repository, and the one at { $repository } tracks nothing in it.
folder-not-tracked-hint = Run `git init` and commit there, or give the other folder.
folder-not-unicode = { $folder } has a name that is not valid Unicode.
folder-not-unicode-hint = Rename the folder, then try again.
glob-hint = Give a glob from the repository's top, such as reports/*.xml or spec/**.
glob-invalid = { $typed } is not a valid glob: { $reason }.
glob-outside-repository = { $typed } does not name files inside the repository.
import-applied-status = sets the status { $status } when a fix is applied
import-filter = where { $condition }
import-polling-interval = every { $minutes } min
import-team-mode = team mode: writes comments on tickets
import-trusts = trusts { $reporters }
import-trusts-everyone = trusts every reporter
import-two-terms = { $first }; { $second }
no-project = There is no project yet.
no-project-hint = Add one with `orchai project add PATH`.
project-already-added = { $location } is already the project { $name }.
project-already-added-hint = Use that project, or change its settings.
project-already-cloned-hint = Use that project, or give a name to make a second clone.
project-ambiguous = There are several projects, and this folder is in none of them.
project-ambiguous-hint = Add --project with one of: { $names }.
project-name-invalid = The project's name is empty or too long.
project-name-invalid-hint = Give a name of 1 to { $limit } characters.
project-name-taken = There is already a project named { $name }.
project-name-taken-hint = Pick another name.
project-unknown = There is no project named { $name }.
project-unknown-hint = Pick one of: { $names }.
remote-unknown = The repository has no remote named { $remote }.
remote-unknown-hint = Pick one that `git remote` lists.
repository-empty = The repository has no branch with a commit on it.
repository-empty-hint = Make a first commit on a branch, then try again.
settings-empty = The file contains no setting.
settings-file-hint = Give a file that `orchai project export` wrote.
settings-invisible-character = The value contains the invisible character U+{ $code }.
settings-invisible-character-hint = Retype that part. Write a Windows path between single quotes, where a backslash is plain.
settings-line = Line { $line }: { $error }
settings-line-hint = Fix that line. Nothing was changed.
settings-not-utf8 = The file is not in UTF-8.
settings-not-utf8-hint = Save it again with the encoding UTF-8.
settings-too-large = The file is over 1 MiB.
settings-tracker-twice = This tracker is there twice.
settings-tracker-twice-hint = Keep one of the two.
settings-unknown-prompt = unknown key `{ $key }` among the prompts.
template-unknown-placeholder = The commit template has an unknown placeholder, { $placeholder }.
template-unknown-placeholder-hint = Use any of { "{" }{ $placeholders }{ "}" }.
test-command-lacks-files = The test command has no { "{" }files{ "}" } in it.
test-command-lacks-files-hint = Put { "{" }files{ "}" } where the test files go, as in `pytest { "{" }files{ "}" }`. A command that runs every test is the check.
too-many-repair-rounds = { $count } repair rounds are too many.
too-many-repair-rounds-hint = Give a number from 0 to { $limit }.

## Actions. Each completes "Could not …".

action-clone-into = clone into { $path }

## Subjects. Each begins a sentence about a limit.

subject-agents-timeout = The agents' timeout
subject-command-timeout = The { $name } command's timeout
subject-silence-limit = The time that an agent may stay silent
