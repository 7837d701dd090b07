// What Linux has to provide. Debian and Ubuntu get it installed; other systems are told what is missing.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fail, outputOf, root, run } from "./run.mjs";

const program = (name) => () => outputOf("sh", ["-c", `command -v ${name}`]) !== null;
const library = (name) => () => outputOf("pkg-config", ["--exists", name]) !== null;
const font = (family) => () => Boolean(outputOf("fc-list", [family]));
const systemSshServer = "/usr/sbin/sshd";

/** Each entry: Debian's package, what it provides, and how to tell on another system that it is there. */
export const forApp = [
  ["build-essential", "a C compiler", program("cc")],
  ["pkg-config", "pkg-config", program("pkg-config")],
  ["libwebkit2gtk-4.1-dev", "WebKitGTK 4.1, with its headers", library("webkit2gtk-4.1")],
  ["libdbus-1-dev", "libdbus, with its headers", library("dbus-1")],
  ["libayatana-appindicator3-dev", "Ayatana AppIndicator, for the tray", library("ayatana-appindicator3-0.1")],
];

export const forTests = [
  ...forApp,
  ["bubblewrap", "bubblewrap", program("bwrap")],
  ["git-lfs", "Git LFS", program("git-lfs")],
  ["python3-pytest", "pytest", program("pytest")],
  ["python3-venv", "Python's venv module", () => outputOf("python3", ["-c", "import ensurepip"]) !== null],
  ["golang-go", "Go", program("go")],
  ["phpunit", "PHPUnit", program("phpunit")],
  ["cmake", "CMake", program("ctest")],
  ["curl", "curl", program("curl")],
  ["openssl", "the openssl command", program("openssl")],
  ["direnv", "direnv", program("direnv")],
  ["openssh-client", "OpenSSH's client", program("ssh")],
  // `ensureSshServer` unpacks the server itself. This is the library that it needs and the client doesn't.
  ["libwrap0", "OpenSSH's server", () => existsSync(systemSshServer)],
  ["webkit2gtk-driver", "WebKitWebDriver", program("WebKitWebDriver")],
  ["xvfb", "Xvfb", program("Xvfb")],
  ["xauth", "xauth", program("xauth")],
  ["dbus-x11", "a D-Bus session bus", program("dbus-run-session")],
  ["libglib2.0-bin", "gdbus", program("gdbus")],
  ["dunst", "dunst", program("dunst")],
  ["gnome-keyring", "GNOME Keyring", program("gnome-keyring-daemon")],
  ["xdotool", "xdotool", program("xdotool")],
  ["imagemagick", "ImageMagick", program("import")],
  ["fonts-dejavu-core", "the DejaVu fonts", font("DejaVu Sans")],
];

const debianOnly = () => false;

export const forFullTests = [
  ...forTests,
  ["maven", "Maven", program("mvn")],
  ["gradle", "Gradle", program("gradle")],
  ["default-jdk-headless", "a JDK", program("javac")],
  ["junit4", "JUnit 4, in /usr/share/maven-repo", debianOnly],
  ["libsurefire-java", "Surefire, in /usr/share/maven-repo", debianOnly],
  ["libmaven-compiler-plugin-java", "Maven's compiler plugin, in /usr/share/maven-repo", debianOnly],
  ["libmaven-resources-plugin-java", "Maven's resources plugin, in /usr/share/maven-repo", debianOnly],
];

export const forBenchmarks = [
  ...forFullTests,
  ["sqlite3", "the sqlite3 command", program("sqlite3")],
  ["python3-pip", "pip", () => outputOf("python3", ["-m", "pip", "--version"]) !== null],
];

export function ensureSystemPackages(packages) {
  if (process.platform !== "linux") return;
  if (program("apt-get")()) {
    installWithApt(packages.map(([name]) => name));
    return;
  }
  const missing = packages.filter(([, , present]) => !present());
  if (missing.length > 0) {
    const list = missing.map(([name, what]) => `  ${what} (${name} on Debian)`).join("\n");
    fail(`This system lacks:\n${list}\nInstall them with its package manager, then run the command again.`);
  }
}

/** Puts OpenSSH's server where the tests look for it. Installing its package would open this machine to logins. */
export function ensureSshServer() {
  const folder = join(root, "test-runners", ".sshd");
  const server = join(folder, systemSshServer);
  if (existsSync(server)) return;
  if (program("apt-get")()) {
    unpackWithApt(["openssh-server"], folder);
    return;
  }
  mkdirSync(dirname(server), { recursive: true });
  symlinkSync(systemSshServer, server);
}

/** Unpacks the files of Debian packages into a folder. Unlike installing them, this starts no service. */
export function unpackWithApt(names, folder) {
  console.log(`Unpacking these system packages in ${folder}: ${names.join(" ")}`);
  // A new machine has no package lists, and old lists name versions that are gone.
  if (process.getuid() === 0) run("apt-get", ["update", "--quiet=2"]);
  const cwd = mkdtempSync(join(tmpdir(), "orchai-packages-"));
  // As root, apt downloads as a user of its own, who must be able to write there.
  if (process.getuid() === 0) run("chown", ["_apt", cwd]);
  run("apt-get", ["download", "--quiet=2", ...names], { cwd });
  mkdirSync(folder, { recursive: true });
  for (const file of readdirSync(cwd)) run("dpkg", ["--extract", file, folder], { cwd });
  rmSync(cwd, { recursive: true });
}

function installWithApt(names) {
  const missing = names.filter((name) => !outputOf("dpkg-query", ["--status", name])?.includes("install ok installed"));
  if (missing.length === 0) return;
  const asRoot = process.getuid() === 0;
  if (!asRoot && !program("sudo")()) {
    fail(`System packages are missing. As root, run:\n  apt-get install ${missing.join(" ")}`);
  }
  console.log(`Installing these system packages with ${asRoot ? "" : "sudo "}apt-get: ${missing.join(" ")}`);
  const apt = (...args) => run(asRoot ? "env" : "sudo", ["DEBIAN_FRONTEND=noninteractive", "apt-get", ...args]);
  apt("update");
  apt("install", "--yes", "--no-install-recommends", ...missing);
}
