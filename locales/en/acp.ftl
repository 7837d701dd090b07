### Agents that speak ACP, and the fallback agent

acp-edited-unasked = { $agent } changed { $path } without asking, in a role that only reads.
acp-edited-unasked-hint = Set the agent to ask before it edits, or turn the sandbox on.
acp-install-hint = Install it with `{ $command }`, or give its full path after `acp:`.
acp-line-too-long = A line of output was too long, and was left out.
acp-no-answer = { $agent } did not answer in the Agent Client Protocol.
acp-no-answer-hint = Update it, and check that its command line has the argument that starts its ACP mode, such as `--acp`.
acp-no-model-choice = { $agent } offers no choice of model, so it can't be told to use { $model }.
acp-no-model-choice-hint = Leave the model empty, and name it in the agent's own arguments or settings.
acp-no-program = No program follows `acp:`.
acp-no-program-hint = Write it with no space, as in `acp:qwen`.
acp-opens-session = opens a session
acp-other-version = { $agent } speaks version { $version } of the Agent Client Protocol, and Orchai speaks version 1.
acp-other-version-hint = Update Orchai, or use another release of the agent.
acp-too-many-requests = { $agent } sent too many requests, and was stopped.
fallback-agent-is-same = { $agent } can't be its own fallback agent, because a usage limit pauses it with every model.
fallback-agent-is-same-hint = Choose another program as the fallback agent, or have none.
note-fallback-agent = { $usual } is at its usage limit, so { $agent } does this step.
notify-fallback-agent = { $agent } takes over
