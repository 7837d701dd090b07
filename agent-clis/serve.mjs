// The scripted model for the Rust tests, over stdin and stdout, one JSON value a line.
// The first line in is `{ cli, script, home, subscription }` and is answered with the environment. Any other is
// answered with the bodies of the requests so far, and the state of the subscription. The server ends with its stdin.
import readline from "node:readline";
import { startScriptedModel } from "./scripted-model.mjs";

let model;
for await (const line of readline.createInterface({ input: process.stdin })) {
  if (model) {
    console.log(JSON.stringify({ requests: model.requests.map((request) => request.body), login: model.login }));
  } else {
    model = await startScriptedModel(JSON.parse(line));
    console.log(JSON.stringify(model.env));
  }
}
model?.close();
