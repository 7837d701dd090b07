// Uses the fake Jira Data Center through jira-client, which checks no answer's shape.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import JiraApi from "jira-client";

const { url, token } = JSON.parse(readFileSync(0, "utf8"));
const { hostname, port, pathname } = new URL(url);
const jira = new JiraApi({ protocol: "http", host: hostname, port, base: pathname, apiVersion: "2", bearer: token });

assert.equal((await jira.getCurrentUser()).name, "developer");
assert.equal((await jira.getServerInfo()).deploymentType, "Server");
assert.equal((await jira.listFields()).find((field) => field.custom).name, "Team");
assert.equal((await jira.listPriorities()).length, 5);
assert.equal((await jira.getProject("SHOP")).components.length, 2);
assert.equal((await jira.searchUsers({ username: "team" }))[0].name, "teammate");

const options = { startAt: 100, maxResults: 500, fields: ["*all", "-comment"], expand: ["renderedFields"] };
const page = await jira.searchJira("project = SHOP ORDER BY key ASC", options);
assert.deepEqual([page.total, page.issues.length, page.issues[0].key], [121, 21, "SHOP-101"]);
await assert.rejects(jira.searchJira("project = SHOP", { expand: "renderedFields" }));

const issue = await jira.findIssue("SHOP-1", "renderedFields");
assert.equal(issue.renderedFields.description, "<p>The total is <b>wrong</b>.</p>");
assert.equal(String(await jira.downloadAttachment(issue.fields.attachment[0])), "a log");

await jira.addComment("SHOP-1", "{{code}} and \\[~teammate\\]");
assert.equal((await jira.getComments("SHOP-1")).total, 1);

const { transitions } = await jira.listTransitions("SHOP-1");
const transition = { id: transitions.find(({ to }) => to.name === "Done").id };
await jira.transitionIssue("SHOP-1", { transition });
await assert.rejects(jira.transitionIssue("SHOP-1", { transition }));
