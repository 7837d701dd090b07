// Runs a command beside a real one-node Kubernetes, which starts for it and ends with it:
//
//   node scripts/cluster.mjs COMMAND [ARGS...]
//
// The command has kubectl on its PATH, an empty HOME and TMPDIR, and these variables:
//
//   ORCHAI_TEST_KUBECONFIG        context and namespace `orchai`, with the rights of deploy/role.yaml and no others
//   ORCHAI_TEST_ADMIN_KUBECONFIG  the same, as an administrator
//   ORCHAI_TEST_IMAGE             an almost empty image, which the node already has
//   ORCHAI_TEST_POD_TEMPLATE      a pod template that fills that image with this machine's programs
//
// The command, the cluster and the pods share one loopback and have no other network. The node enforces neither
// resource limits nor network policies.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { installFromConda } from "./conda.mjs";
import { fail, outputOf, root } from "./run.mjs";
import { built } from "./setup.mjs";
import { unpackWithApt } from "./system-packages.mjs";

const tools = join(root, "test-runners", ".cluster");
const stamp = join(tools, ".installed-packages");
const fromConda = ["kubernetes-server=1.34.3", "kubernetes-node=1.34.3", "kubernetes-client=1.34.3", "etcd"];
const fromDebian = ["containerd", "runc", "busybox-static"];
const wanted = [...fromConda, ...fromDebian].join("\n");

const image = "images.test/orchai:1";

/** The cluster's root is this unprivileged user. A kubelet that is really root changes the machine's settings. */
const firstUid = 200000;

const isInstalled = () => existsSync(stamp) && readFileSync(stamp, "utf8") === wanted;
const lacks = (program) => outputOf("sh", ["-c", `command -v ${program}`]) === null;

/** Why this machine can't run the cluster, or null if it can. */
export function whyNoCluster() {
  if (process.platform !== "linux") return "the cluster needs Linux";
  if (process.getuid() !== 0) return "only root can give the cluster a range of user ids";
  const installers = isInstalled() ? [] : ["micromamba", "apt-get"];
  const missing = ["unshare", "nsenter", "setpriv", "ip", "openssl", ...installers].filter(lacks);
  if (missing.length > 0) return `the cluster needs ${missing.join(", ")}`;
  const namespaces = ["--mount", "setpriv", `--reuid=${firstUid}`, "unshare", "--user", "--net", "true"];
  return outputOf("unshare", namespaces) === null ? "this system refuses the cluster its namespaces" : null;
}

/**
 * Runs a program beside a new cluster, and resolves to its exit code. `orchai` is the build that the pods get.
 * The program keeps this user's rights over files. Whatever it leaves running ends with the cluster.
 */
export async function inCluster(program, args, { cwd = process.cwd(), env = {}, orchai = built("orchai") } = {}) {
  const reason = whyNoCluster();
  if (reason) throw new Error(`No cluster can run here: ${reason}.`);
  if (!existsSync(orchai)) throw new Error(`The pods need ${orchai}. Build it first.`);
  install();

  const folder = mkdtempSync(join(tmpdir(), "cluster-"));
  const cluster = start(folder, podContents(orchai));
  // The default would end this process before it has removed the folder.
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  let interruption;
  const interrupt = (signal) => {
    interruption = signal;
    cluster.stop();
  };
  for (const signal of signals) process.on(signal, interrupt);
  try {
    const namespaces = await cluster.ready;
    if (interruption) return codeOf(interruption);
    if (!namespaces) throw new Error("The cluster did not start.");
    const enter = [`--net=${namespaces.net}`, `--pid=${namespaces.pid}`, "unshare", "--mount-proc", "--"];
    const options = { cwd, stdio: "inherit", env: { ...process.env, ...environment(folder), ...env } };
    const [code, signal] = await once(spawn("nsenter", [...enter, program, ...args], options), "exit");
    return interruption || signal ? codeOf(interruption ?? signal) : code;
  } finally {
    await cluster.stop();
    rmSync(folder, { recursive: true, force: true });
    for (const signal of signals) process.off(signal, interrupt);
  }
}

/** What a shell reports for a program that a signal has ended. */
const codeOf = (signal) => 128 + constants.signals[signal];

function install() {
  if (isInstalled()) return;
  console.log("Installing Kubernetes in test-runners/.cluster");
  rmSync(tools, { recursive: true, force: true });
  const reason = installFromConda(join(tools, "conda"), fromConda);
  if (reason) fail(`Kubernetes is not installed: ${reason}.`);
  unpackWithApt(fromDebian, join(tools, "debian"));
  writeFileSync(stamp, wanted);
}

/** The folders of this machine that a pod sees, each at its own path, and the pod's PATH. */
function podContents(orchai) {
  const agents = join(root, "agent-clis");
  const node = dirname(process.execPath);
  const nodeOutsideUsr = node.startsWith("/usr/") ? [] : [node];
  const folders = ["/usr", "/etc/alternatives", "/etc/ssl/certs", dirname(orchai), agents, ...nodeOutsideUsr];
  // The pinned agents come before any that this machine has installed.
  const path = [dirname(orchai), join(agents, "node_modules", ".bin"), ...nodeOutsideUsr, "/usr/local/bin", "/usr/bin"];
  return { folders: folders.filter(existsSync), path: path.join(":") };
}

/** isolate.sh puts the folders under /run/shared, in this order. */
function podTemplate({ folders, path }) {
  const mount = (folder, n) => `        - { name: host-${n}, mountPath: ${JSON.stringify(folder)}, readOnly: true }`;
  const volume = (_, n) => `    - { name: host-${n}, hostPath: { path: /run/shared/${n}, type: Directory } }`;
  return `spec:
  hostNetwork: true
  terminationGracePeriodSeconds: 1
  containers:
    - name: job
      imagePullPolicy: Never
      env:
        - { name: PATH, value: ${JSON.stringify(path)} }
      volumeMounts:
${folders.map(mount).join("\n")}
  volumes:
${folders.map(volume).join("\n")}
`;
}

function environment(folder) {
  return {
    PATH: `${join(tools, "conda", "bin")}:${process.env.PATH}`,
    HOME: join(folder, "home"),
    TMPDIR: join(folder, "tmp"),
    ORCHAI_TEST_KUBECONFIG: join(folder, "node", "orchai.kubeconfig"),
    ORCHAI_TEST_ADMIN_KUBECONFIG: join(folder, "node", "admin.kubeconfig"),
    ORCHAI_TEST_IMAGE: image,
    ORCHAI_TEST_POD_TEMPLATE: join(folder, "pod-template.yaml"),
  };
}

/** The cluster lives until its input closes, so it ends even if this process is killed. */
function start(folder, contents) {
  for (const name of ["home", "tmp", "node"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, "pod-template.yaml"), podTemplate(contents));
  // The command joins this pid namespace, and not the node's own. There, bubblewrap could make no further one.
  const unshare = ["--mount", "--pid", "--fork", "--kill-child"];
  const child = spawn("unshare", [...unshare, "bash", "scripts/cluster/isolate.sh", ...contents.folders], {
    cwd: root,
    env: { PATH: process.env.PATH, STATE: join(folder, "node"), TOOLS: tools, FIRST_UID: firstUid, IMAGE: image },
    stdio: ["pipe", "pipe", "inherit"],
    // Keeps Ctrl-C from it, so that `stop` can wait for its last process.
    detached: true,
  });
  const ended = once(child, "exit");
  // A cluster that has already ended needs no more input, and `ready` reports it.
  child.stdin.on("error", () => {});

  /** Resolves to the namespaces that the command joins, or to null if the start has failed. */
  async function ready() {
    let node;
    for await (const line of createInterface({ input: child.stdout })) {
      if (line === "ready") return { net: `/proc/${node}/ns/net`, pid: `/proc/${child.pid}/ns/pid_for_children` };
      node = line.match(/^(\d+) needs ids$/)?.[1];
      if (!node) break;
      for (const map of ["uid_map", "gid_map"]) writeFileSync(`/proc/${node}/${map}`, `0 ${firstUid} 65536`);
      child.stdin.write("\n");
    }
    return null;
  }

  function stop() {
    child.stdin.end();
    return ended;
  }

  return { ready: ready(), stop };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [program, ...args] = process.argv.slice(2);
  if (!program) fail("Usage: node scripts/cluster.mjs COMMAND [ARGS...]");
  process.exit(await inCluster(program, args).catch((error) => fail(error.message)));
}
