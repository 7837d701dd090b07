// The part of the Kubernetes benchmark that runs beside the cluster. It writes its rows to the file that it is given.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { throwawayFolder } from "../../demo/stage.mjs";
import { time } from "./figures.mjs";
import { JOBS, manyJobs } from "./many-jobs.mjs";

const { ORCHAI_TEST_IMAGE: image, ORCHAI_TEST_POD_TEMPLATE: template } = process.env;
const admin = (args, input) =>
  execFileSync("kubectl", ["--kubeconfig", process.env.ORCHAI_TEST_ADMIN_KUBECONFIG, ...args], {
    input,
    encoding: "utf8",
  });

async function waitForPods(selector, count) {
  while (admin(["get", "pods", "-o", "name", ...selector]).split("\n").length - 1 !== count) await pause(500);
}

/** The seconds that the cluster needs to run as many pods, from one request and with no Orchai. */
async function ownStartUp() {
  const pod = readFileSync(template, "utf8")
    .replace("- name: job", `- name: job\n      image: ${image}\n      command: [sleep, "600"]`)
    .replace("spec:", "spec:\n  restartPolicy: Never")
    .replaceAll("\n", "\n    ");
  const job = (number) =>
    `apiVersion: batch/v1\nkind: Job\nmetadata: { name: plain-${number} }\nspec:\n  template:\n    ${pod}`;
  const milliseconds = await time(async () => {
    admin(["create", "-f", "-"], Array.from({ length: JOBS }, (_, number) => job(number)).join("\n---\n"));
    await waitForPods(["--field-selector", "status.phase=Running"], JOBS);
  });
  admin(["delete", "jobs", "--all", "--wait=false"]);
  await waitForPods([], 0);
  return milliseconds / 1000;
}

const worker = [
  "--kubernetes",
  "orchai",
  "--kubeconfig",
  process.env.ORCHAI_TEST_KUBECONFIG,
  "--image",
  image,
  "--pod-template",
  template,
];
const rows = [];
for await (const row of manyJobs(throwawayFolder("bench"), "on Kubernetes", worker, await ownStartUp())) rows.push(row);
writeFileSync(process.argv[2], JSON.stringify(rows));
