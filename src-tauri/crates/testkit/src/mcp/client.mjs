// The official MCP client for the Rust tests, over stdin and stdout, one JSON value a line.
// The first line in is `{ command, args, env, cwd, negotiates }`, and is answered with what the server says of itself.
// Any other is `{ name, arguments }`, and is answered with the tool's result. With `timeout`, the client cancels the call
// after that many milliseconds. The session ends with stdin.
import readline from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

let client;

async function connect({ negotiates, ...server }) {
  client = new Client({ name: "test", version: "0" }, negotiates ? { versionNegotiation: { mode: "auto" } } : {});
  // This is how the client reports a line on stdout that is not the protocol's.
  client.onerror = (error) => {
    console.error(error);
    process.exitCode = 1;
  };
  await client.connect(new StdioClientTransport(server));
  const { tools } = await client.listTools();
  return { revision: client.getNegotiatedProtocolVersion(), instructions: client.getInstructions(), tools };
}

const call = ({ timeout = 600_000, ...request }) =>
  client.callTool(request, { timeout }).catch((error) => ({ threw: error.code }));

for await (const line of readline.createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await (client ? call : connect)(JSON.parse(line))));
}
await client?.close();
