// The fake Tuleap, as a child process. It ends with this one, since that closes its stdin.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { endInput } from "../run.mjs";
import { built } from "../setup.mjs";

export async function startTuleap() {
  const child = spawn(built("fake-tuleap"), [], { stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn");
  const [line] = await once(createInterface({ input: child.stdout }), "line");
  const { url, trackerUrl, accessKey } = JSON.parse(line);

  async function control(method, path, body) {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${url}/control/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`The fake Tuleap refused ${method} ${path}: ${await response.text()}`);
    return response;
  }

  return {
    url,
    trackerUrl,
    accessKey,
    /** Takes tickets with the members of the testkit's `Ticket`, and returns their ids. */
    add: async (tickets) => (await control("POST", "tickets", tickets)).json(),
    edit: (id, changes) => control("PATCH", `tickets/${id}`, changes),
    /** The API requests since the last call. */
    takeRequests: async () => (await control("DELETE", "requests")).json(),
    stop: () => endInput(child),
  };
}
