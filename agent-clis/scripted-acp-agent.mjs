// An ACP agent that plays a script, for what the real agents can't be made to do. It prints all that it hears on stderr.
// Usage: node scripted-acp-agent.mjs '{"initialize": RESULT, "session/new": RESULT, "turns": [[STEP, ...], ...]}'
//
// Each prompt plays the next turn, and the last turn repeats. A turn ends with `end_turn` unless a step ends it.
//   { text }, { update }    a message, or any other session update
//   { method, params }      a request, whose answer is waited for
//   { result }, { error }   the answer to the prompt
//   { hang: true }          says nothing more, and doesn't exit when its stdin closes
//   { exit }                exits with this code
import readline from "node:readline";

const script = {
  initialize: { protocolVersion: 1 },
  "session/new": { sessionId: "one" },
  ...JSON.parse(process.argv[2]),
};
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let onAnswer;

async function play(id, steps) {
  for (const { text, update, method, params, hang, exit, ...ending } of steps) {
    if (exit !== undefined) process.exit(exit);
    if (hang) return setInterval(() => {}, 1000);
    if (ending.result || ending.error) return send({ id, ...ending });
    if (method) {
      send({ id: "question", method, params });
      await new Promise((resolve) => {
        onAnswer = resolve;
      });
    } else {
      const message = { sessionUpdate: "agent_message_chunk", content: { type: "text", text } };
      send({ method: "session/update", params: { sessionId: "one", update: update ?? message } });
    }
  }
  send({ id, result: { stopReason: "end_turn" } });
}

for await (const line of readline.createInterface({ input: process.stdin })) {
  console.error(`heard ${line.length} characters: ${line.slice(0, 1000)}`);
  const { id, method } = JSON.parse(line);
  if (!method) onAnswer();
  else if (method === "session/prompt") play(id, script.turns.length > 1 ? script.turns.shift() : script.turns[0]);
  else if (id !== undefined)
    send(script[method]?.code ? { id, error: script[method] } : { id, result: script[method] });
}
