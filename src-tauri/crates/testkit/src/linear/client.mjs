// Uses the fake Linear through Linear's own SDK.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { LinearClient } from "@linear/sdk";

const { url, key } = JSON.parse(readFileSync(0, "utf8"));
const apiUrl = `${url}/graphql`;
const linear = new LinearClient({ apiUrl, apiKey: key });

assert.equal((await linear.viewer).displayName, "developer");
await assert.rejects(new LinearClient({ apiUrl, apiKey: "wrong" }).viewer, { type: "AuthenticationError" });
await assert.rejects(new LinearClient({ apiUrl, accessToken: key }).viewer, { type: "InvalidInput" });

const open = { team: { key: { eq: "ENG" } }, state: { type: { nin: ["completed", "canceled"] } } };
const all = await linear.issues({ first: 50, filter: open, orderBy: "updatedAt" });
while (all.pageInfo.hasNextPage) await all.fetchNext();
assert.equal(new Set(all.nodes.map((issue) => issue.id)).size, 121);
const recent = { or: [{ updatedAt: { gte: "-PT15M" } }, { number: { in: [2] } }], labels: { name: { eq: "Bug" } } };
assert.equal((await linear.issues({ filter: recent })).nodes.length, 2);
await assert.rejects(linear.issue("ENG-999"), /Entity not found/);
const costly = "{ issues(first: 250) { nodes { comments { nodes { id } } } } }";
await assert.rejects(linear.client.rawRequest(costly), /too complex/);

const issue = await linear.issue("ENG-1");
assert.equal(issue.creatorId, undefined);
const comment = { id: randomUUID(), issueId: issue.id, body: "- `_a_` _b_ ![c](https://example.com/c.png)\n" };
assert.ok((await linear.createComment(comment)).success);
await assert.rejects(linear.createComment(comment), /conflict on insert/);
await linear.createComment({ issueId: issue.id, body: "Second" });
const bodies = ({ nodes }) => nodes.map(({ body }) => body);
assert.deepEqual(bodies(await issue.comments()), ["Second", "* `_a_` *b* ![c](https://example.com/c.png)"]);
const inTeam = { issue: { team: { id: { eq: issue.teamId } } }, updatedAt: { gte: issue.createdAt } };
assert.equal((await linear.comments({ filter: inTeam })).nodes.length, 2);

const [done] = (await linear.workflowStates({ filter: { name: { eq: "Done" } } })).nodes;
assert.ok((await linear.updateIssue(issue.id, { stateId: done.id })).success);
