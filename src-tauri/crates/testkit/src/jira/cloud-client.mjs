// Uses the fake Jira Cloud through jira.js, which checks each answer against its schemas.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createCloudClient } from "jira.js";

const { url, email, token } = JSON.parse(readFileSync(0, "utf8"));
const connect = (apiToken) =>
  createCloudClient({ host: url, auth: { type: "basic", email, apiToken }, onSchemaMismatch: "throw" });
const jira = connect(token);
const issueIdOrKey = "SHOP-1";

assert.equal((await jira.myself.getCurrentUser()).emailAddress, email);
await assert.rejects(connect("wrong").myself.getCurrentUser(), { status: 401 });
assert.equal((await jira.serverInfo.getServerInfo()).deploymentType, "Cloud");
assert.equal((await jira.issueFields.getFields()).find((field) => field.custom).name, "Team");
const project = await jira.projects.getProject({ projectIdOrKey: "SHOP" });
assert.equal((await jira.projects.getAllStatuses({ projectIdOrKey: project.id }))[0].statuses.length, 3);
assert.equal((await jira.userSearch.findUsers({ query: "team" })).length, 1);

const search = (parameters) => jira.issueSearch.searchAndReconsileIssuesUsingJqlPost(parameters);
const jql = `project = ${project.id} AND statusCategory != Done ORDER BY created ASC`;
const keys = new Set();
let nextPageToken;
do {
  const page = await search({ jql, nextPageToken, fields: ["*all", "-comment"], expand: "renderedFields" });
  for (const issue of page.issues) keys.add(issue.key);
  nextPageToken = page.nextPageToken;
} while (nextPageToken);
assert.equal(keys.size, 121);
assert.deepEqual((await search({ jql: 'project = SHOP AND updated >= "-15m"' })).issues, [{ id: "20001" }]);
await assert.rejects(search({ jql: "ORDER BY key" }), { status: 400 });

const issue = await jira.issues.getIssue({ issueIdOrKey, expand: "renderedFields" });
assert.equal(issue.renderedFields.description, "<p>The total is *wrong*.</p>");
assert.equal(issue.fields.reporter.accountType, "customer");
const file = await jira.issueAttachments.getAttachmentContent({ id: issue.fields.attachment[0].id, redirect: false });
assert.equal(Buffer.from(file).toString(), "a log");

const paragraph = { type: "paragraph", content: [{ type: "text", text: "a < b", marks: [{ type: "code" }] }] };
const properties = [{ key: "marker", value: { step: 1 } }];
await jira.issueComments.addComment({
  issueIdOrKey,
  body: { version: 1, type: "doc", content: [paragraph] },
  properties,
});
const { comments } = await jira.issueComments.getComments({ issueIdOrKey, expand: "renderedBody,properties" });
assert.equal(comments[0].renderedBody, "<p><tt>a &lt; b</tt></p>");
assert.deepEqual(comments[0].properties, properties);

const { transitions } = await jira.issues.getTransitions({ issueIdOrKey, expand: "transitions.fields" });
const transition = { id: transitions.find(({ to }) => to.name === "Done").id };
await jira.issues.doTransition({ issueIdOrKey, transition });
await assert.rejects(jira.issues.doTransition({ issueIdOrKey, transition }), { status: 400 });
