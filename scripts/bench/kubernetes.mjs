// Many jobs at once on a one-node Kubernetes of this machine, with the example Role.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inCluster } from "../cluster.mjs";
import { throwawayFolder } from "../demo/stage.mjs";

export default async function* () {
  const rows = join(throwawayFolder("bench"), "rows.json");
  assert.equal(await inCluster(process.execPath, [join(import.meta.dirname, "harness", "in-cluster.mjs"), rows]), 0);
  yield* JSON.parse(readFileSync(rows, "utf8"));
}
