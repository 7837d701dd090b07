// The demo's second project, which shows candidates, a sweep, a culprit and a trial.
import { join } from "node:path";
import { writeFiles } from "./files.mjs";
import { oldTickets, shippingCases, twoKilos, weekend } from "./shipping-cases.mjs";
import { history, laterCommit } from "./shipping-history.mjs";
import { DEMO_CHECK, demoAgent, newRepository, orchai } from "./stage.mjs";

const PROJECT = ["--project", "Demo: Shipping"];

function addCommit(git, { title, files, branch }) {
  writeFiles(git("rev-parse", "--show-toplevel"), files);
  git("add", ".");
  git("commit", "--message", title);
  if (branch) git("branch", branch);
}

/** Adds the project, with every ticket in its backlog. Returns a function that runs git in its repository. */
export async function addShipping({ folder, env, tuleap }) {
  const repository = join(folder, "shipping");
  const git = newRepository(repository);
  for (const commit of history) addCommit(git, commit);
  await orchai(env, ["project", "add", repository, "--name", PROJECT[1], "--agent", demoAgent(0), ...DEMO_CHECK]);
  await tuleap.add(shippingCases.map(({ ticket }) => ticket));
  await orchai(env, ["login", "tuleap", tuleap.url], tuleap.accessKey);
  await orchai(env, [...PROJECT, "tracker", "add", tuleap.trackerUrl]);
  return git;
}

/** Adds the project and does its work, so that the window opens on the results. The user can start the trial. */
export async function stageShipping({ folder, env, tuleap }) {
  const git = await addShipping({ folder, env, tuleap });
  const run = (...args) => orchai(env, [...PROJECT, ...args]);
  const solve = ({ ticket }, ...options) => run("solve", `${tuleap.url}/plugins/tracker/?aid=${ticket.id}`, ...options);
  const { id } = await solve(twoKilos);
  await run("ticket", "bisect", id);
  await run("ticket", "affected", id, ...history.flatMap(({ branch }) => branch ?? []));
  await run("sweep", ...oldTickets.map(({ ticket }) => String(ticket.id)));
  addCommit(git, laterCommit);
  await run("run");
  await run("project", "set", "--challenger", demoAgent(0));
  await solve(weekend, "--candidates", "3");
}
