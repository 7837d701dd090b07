### Errors of the command line

cli-any-branch = any branch
cli-applied-on = It is on: { $branches }.
cli-cant-confirm = Nothing was imported, since nobody can be asked.
cli-cant-confirm-hint = Read the commands above, then add --yes.
cli-fix-not-applied = The fix of ticket { $ticket } is not on { $place }.
cli-missing-option-hint = Give --{ $option } too.
cli-no-command = The project has no { $name } command.
cli-no-fix = Ticket { $ticket } has no fix.
cli-no-fix-hint = See its status with `orchai ticket show { $ticket }`.
cli-no-prompt = No agent was given a prompt there, or it has been pruned with the step's log.
cli-no-prompt-hint = Pick a step that ran an agent, from `orchai ticket show`.
cli-no-site = No site was named.
cli-no-site-hint = Name one of those in `orchai login list`.
cli-no-step = Ticket { $ticket } has no step { $number }.
cli-no-step-hint = `orchai ticket show` lists its steps.
cli-nothing-to-undo = There is nothing to undo.
cli-output-lost-hint = The command itself has run, but its output is incomplete.
cli-secret-too-long = What came on stdin is too long to be a secret.
cli-secret-too-long-hint = Pass the secret alone.
cli-stdin-hint = Give it text in UTF-8.

## Actions. Each completes "Could not …".

action-read-answer = read the answer
action-read-secret = read the secret
action-write-output = write the output
cli-no-agent-for-role = The project has no { $role }.
cli-no-trial = The project has had no trial.
cli-no-trial-hint = Start one with `orchai trial --last N`.
