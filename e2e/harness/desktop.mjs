// A desktop of the test's own: a screen, a session bus, a notification daemon and an unlocked keyring, with an empty
// home and none of the machine's environment.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { quote } from "shlex";
import { throwawayFolder } from "../../scripts/demo/stage.mjs";
import { endInput } from "../../scripts/run.mjs";
import { waitFor } from "./wait.mjs";

/** It starts no service by itself, so nothing runs on it that the test did not start. */
const busConfig = (address) => `<busconfig><type>session</type><listen>${address}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

export class Desktop {
  folder = throwawayFolder("window");
  log = join(this.folder, "desktop.log");
  // A socket's path must be short.
  #sockets = mkdtempSync(join(tmpdir(), "orchai-"));
  #notifications = join(this.folder, "notifications.txt");
  #children = [];
  env = {
    HOME: join(this.folder, "home"),
    ORCHAI_HOME: join(this.folder, "data"),
    ORCHAI_BACKOFF_MS: "10",
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    LANG: "C.UTF-8",
    XDG_RUNTIME_DIR: this.#sockets,
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(this.#sockets, "bus")}`,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: this.folder,
    NO_AT_BRIDGE: "1",
    // A virtual display has no GPU, and emulating one takes WebKit over twice as long for each frame.
    WEBKIT_DISABLE_DMABUF_RENDERER: "1",
  };

  async start() {
    mkdirSync(this.env.HOME);
    // For a test that dies before it can call `stop`.
    process.once("exit", () => {
      for (const child of this.#children) child.kill();
      rmSync(this.#sockets, { recursive: true, force: true });
    });
    const screen = await this.launch("Xvfb", [
      "-displayfd",
      "3",
      "-screen",
      "0",
      "1440x900x24",
      "-nolisten",
      "tcp",
      "-noreset",
    ]);
    this.env.DISPLAY = `:${String(await once(screen.stdio[3], "data")).trim()}`;

    const config = join(this.#sockets, "bus.conf");
    writeFileSync(config, busConfig(this.env.DBUS_SESSION_BUS_ADDRESS));
    const bus = await this.launch("dbus-daemon", [`--config-file=${config}`, "--print-address=3"]);
    await once(bus.stdio[3], "data");

    // Notifications stay until they are clicked, however slow the machine is.
    const dunstrc = join(this.folder, "dunstrc");
    const recorder = join(this.folder, "record-notification");
    writeFileSync(recorder, `#!/bin/sh\nprintf '%s\\n' "$2" "$3" >> ${quote(this.#notifications)}\n`, { mode: 0o755 });
    writeFileSync(dunstrc, `[global]\nmarkup = full\n[stay]\nsummary = *\ntimeout = 0\nscript = ${recorder}\n`);
    await this.launch("dunst", ["-config", dunstrc]);
    const keyring = await this.launch("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"]);
    await endInput(keyring, "test");
    for (const name of ["org.freedesktop.Notifications", "org.freedesktop.secrets"]) {
      this.run("gdbus", ["wait", "--session", "--timeout", "120", name]);
    }
  }

  /** Starts a program that lasts as long as the desktop. It can answer on descriptor 3. */
  async launch(program, args, env = {}) {
    const log = openSync(this.log, "a");
    const child = spawn(program, args, { env: { ...this.env, ...env }, stdio: ["pipe", log, log, "pipe"] });
    await once(child, "spawn");
    this.#children.unshift(child);
    return child;
  }

  run(program, args) {
    return execFileSync(program, args, { env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** The titles and messages shown so far. */
  notified() {
    return existsSync(this.#notifications) ? readFileSync(this.#notifications, "utf8") : "";
  }

  /** Puts a shell script on the desktop's PATH. */
  install(name, script) {
    const programs = join(this.folder, "bin");
    mkdirSync(programs, { recursive: true });
    writeFileSync(join(programs, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    this.env.PATH = `${programs}:${this.env.PATH}`;
  }

  /** Clicks the first notification on the screen, once one with this text has been shown. */
  async clickNotification(text) {
    await waitFor(`a notification with "${text}"`, () => this.notified().includes(text));
    await waitFor("it to be displayed", () => this.run("dunstctl", ["count", "displayed"]) !== "0");
    this.run("dunstctl", ["action", "0"]);
  }

  /** The whole screen, with notifications and native dialogs. */
  screenshot(file) {
    mkdirSync(dirname(file), { recursive: true });
    this.run("import", ["-window", "root", file]);
  }

  async stop() {
    for (const child of this.#children) {
      const exited = once(child, "exit");
      // The SSH server ignores signals, and ends when its input closes.
      child.stdin.destroy();
      if (child.kill()) await exited;
      for (const stream of child.stdio) stream?.destroy();
    }
  }
}
