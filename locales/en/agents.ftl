### Agents and their verdicts

agent-cant-resume = The earlier conversation can't be resumed. Starting a new one.
agent-cant-start = { $program } doesn't start: { $output }
agent-check-installation-hint = Check the agent's installation and settings with `orchai doctor`.
agent-command-empty = The agent's command is empty.
agent-command-empty-hint = Give claude, codex, gemini, opencode or another program.
agent-command-unreadable = The agent's command line can't be read: { $cause }.
agent-command-unreadable-hint = Give claude, codex, gemini, opencode or a command line, with its quotes closed.
agent-cost-cap = { $agent } was stopped at the cost cap.
agent-cost-cap-hint = Raise the cap in the settings, or let the ticket go on.
agent-exited = { $agent } exited with code { $code }
agent-failed = { $agent } failed
agent-failed-hint = Read the step's log, then retry the ticket.
# $what is a sentence with no full stop, such as agent-failed or agent-exited.
agent-failure = { $what }.
agent-failure-with-output = { $what }: { $output }.
agent-found = { $agent } { $version }, at { $program }, { $login }.
agent-has-login = has a login
agent-install-hint = Install it with `npm install -g { $package }`, or give its full path as the agent.
agent-key-command-fails = The command that gives { $agent } its key fails in a run.
agent-key-command-hint = Let runs read what it needs, with `orchai project set --expose PATH`. No run can reach the system's keyring.
agent-line-too-long = A line of more than 1 MiB was left out.
agent-log-in-hint = Run `{ $command }` in a terminal and log in.
agent-logged-out = { $agent } is not logged in
agent-login-unconfirmed = has a login that only a run can confirm
agent-login-unreachable = { $agent } is logged in, but a run can't reach that login.
agent-login-unreachable-hint = Have it keep its login in a file rather than in the system's keyring, and log in again.
agent-missing = The agent's program `{ $command }` was not found.
agent-own-sandbox = { $agent } could not start its own sandbox, so none of its commands ran
agent-own-sandbox-hint = Allow user namespaces on this machine, or choose another agent.
agent-reinstall-hint = Install it again with `npm install -g { $package }`.
agent-request-refused = The model's API refused a request: { $reason }
agent-stalled = { $agent } printed nothing for { $duration }, and was stopped.
agent-stalled-hint = Check that it can reach its model and waits for no answer, then retry the ticket.
agent-stopped-early = { $agent } stopped before it had finished
agent-timeout = { $agent } was still working after { $timeout }, and was stopped.
agent-timeout-hint = Give it longer, as with `orchai project set --timeout 30m`, then retry the ticket.
agent-too-old = { $agent } at { $program } is too old: it doesn't know `{ $option }`.
agent-too-old-hint = Update it, as with `npm install -g { $package }@latest`. { $version } is known to work.
agent-usage-limit = { $agent } reached a usage limit
agent-usage-limit-hint = Work goes on when the limit resets.
agent-version-unknown = of an unknown version
custom-agent-found = A custom agent, at { $program }.
custom-agent-log-in-hint = Log it in.
custom-agent-missing-hint = Check its name and that it is executable, or give its full path as the agent.
custom-agent-name = The agent `{ $command }`
gemini-bad-file = Gemini CLI would load { $file }, which is not a file of at most 1 MiB.
gemini-bad-file-hint = Remove it from the worktree, then retry the ticket.
opencode-bad-config = OPENCODE_CONFIG_CONTENT is not a JSON object: { $cause }.
opencode-bad-config-hint = Correct that variable, or unset it.
verdict-asking-again = The verdict can't be used: { $fault }. Asking once more.
verdict-invalid = The { $role } was asked twice for a verdict, and { $fault }.
verdict-invalid-hint = Retry the ticket, or choose another agent. A custom one must end with a fenced json block.
verdict-missing = there is none in the answer
verdict-not-json = its block is not valid JSON ({ $cause })
verdict-wrong-shape = it has the wrong shape ({ $cause })

## Subjects. Each begins a sentence about a limit.

subject-agent-timeout = The agent's timeout
