// Uses the fake Sentry through Sentry's generated client, which checks no answer's shape and doesn't know notes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as sentry from "@sentry/api";

const { url, token, id, personal } = JSON.parse(readFileSync(0, "utf8"));
const site = { baseUrl: url, headers: { Authorization: `Bearer ${token}` }, throwOnError: true };
const call = (operation, path, more) =>
  operation({ ...site, path: { organization_id_or_slug: "acme", ...path }, ...more });
const list = (query) => call(sentry.listAnOrganization_sIssues, {}, { query });

assert.equal((await call(sentry.listYourOrganizations)).data[0].slug, "acme");
const project = [Number((await call(sentry.retrieveAProject, { project_id_or_slug: "shop" })).data.id)];

const first = await list({ project, sort: "new", limit: 100, statsPeriod: "14d" });
const [, cursor] = first.response.headers.get("link").match(/rel="next"; results="true"; cursor="([^"]+)"/);
const second = await list({ project, sort: "new", limit: 100, statsPeriod: "14d", cursor });
assert.match(second.response.headers.get("link"), /rel="next"; results="false"/);
assert.equal(new Set([...first.data, ...second.data].map((issue) => issue.id)).size, 121);
await assert.rejects(list({ query: "lastSeen:soon" }));

const { shortId } = (await call(sentry.retrieveAnIssue, { issue_id: id })).data;
const event = (await call(sentry.retrieveAnIssueEvent, { issue_id: shortId, event_id: "latest" })).data;
const failing = event.entries[0].data.values[0].stacktrace.frames.at(-1);
assert.deepEqual([failing.absPath, failing.lineNo], ["/srv/app/src/shop/cart.py", 42]);
for (const value of personal) assert.ok(JSON.stringify(event).includes(value), value);

await call(sentry.updateAnIssue, { issue_id: id }, { body: { status: "resolved" } });
assert.equal((await list({ project, statsPeriod: "1h" })).data.length, 0);
assert.equal((await list({ project, query: "", statsPeriod: "1h" })).data.length, 1);
assert.equal((await list({ project, query: "lastSeen:-15m" })).data[0].status, "resolved");
