// A real SSH server on this machine, to use as a worker.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/run.mjs";
import { freePort } from "./window.mjs";

/** The server ends with the desktop. The host `worker` of the file `config` logs in to it. */
export async function startSshd(desktop) {
  const folder = join(desktop.folder, "sshd");
  const sshd = await desktop.launch("bash", [
    "-c",
    'exec "$@" >&3',
    "-",
    join(root, "scripts", "sshd.sh"),
    folder,
    String(await freePort()),
  ]);
  const ended = once(sshd, "exit");
  const isReady = await Promise.race([once(sshd.stdio[3], "data").then(() => true), ended.then(() => false)]);
  if (!isReady) throw new Error(`The SSH server did not start: ${readFileSync(desktop.log, "utf8")}`);
  return { config: join(folder, "config") };
}
