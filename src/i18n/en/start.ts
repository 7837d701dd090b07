export const start = {
  start: {
    title: "Set up {{name}}",
    description: "Check two choices, then give it a ticket. All of it can be changed later.",
    agents: "Found on this machine. It must be logged in already.",
    noAgent: "No coding agent was found",
    noAgentHint: "Install one of {{names, list}} and log in to it, or give your own command in the project’s settings.",
    lookAgain: "Look again",
    checksHint: "Orchai runs this with and without each fix, to prove it. Leave it empty and fixes are unchecked.",
    setup: "Each new worktree first runs: {{line}}",
    first: "First ticket",
    typed: "Type a ticket",
    watched: "Watch a tracker",
    analyse: "Start the analysis",
    choose: "Choose its tickets",
    skip: "Skip for now",
  },
} as const;
