// What Linux has to provide. Debian and Ubuntu get it installed; other systems are told what is missing.
import { fail, outputOf, run } from "./run.mjs";

const program = (name) => () => outputOf("sh", ["-c", `command -v ${name}`]) !== null;
const library = (name) => () => outputOf("pkg-config", ["--exists", name]) !== null;
const font = (family) => () => Boolean(outputOf("fc-list", [family]));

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
