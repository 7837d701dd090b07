export const start = {
  start: {
    title: "Set up {{name}}",
    description: "Check the agent and the commands, then give it a ticket. All of it can be changed later.",
    agents: "Found on this machine. It must be logged in already.",
    otherAgent: "Another agent",
    noAgent: "No coding agent was found",
    noAgentHint:
      "Install one with its command below, then run it once to log in. Or give your own program in the project’s settings.",
    lookAgain: "Look again",
    checksHint: "Orchai runs this with and without each fix, to prove it. Leave it empty and fixes are unchecked.",
    saved: "Saved from the repository’s files. Run them before the first ticket: no agent runs, so it costs nothing.",
    outside: "Worktrees are kept outside the repository",
    outsideHint: "Inside it, Jest or Vitest would also find their tests when you run yours.",
    first: "First ticket",
    typed: "Type a ticket",
    watched: "Watch a tracker",
    analyse: "Analyse and fix it",
    choose: "Choose its tickets",
    skip: "Skip for now",
    cost: "The agent runs on your account, and may cost money.",
  },
} as const;
