// Drives the fake GitLab through Gitbeaker, a client that we did not write. `tests/gitlab.rs` prepares the site.
// Usage: node client.mjs SCENARIO SITE TOKEN
import assert from "node:assert/strict";
import { Gitlab } from "@gitbeaker/rest";

const [scenario, host, token] = process.argv.slice(2);
const api = new Gitlab({ host, token });
const project = "group/sub/shop";

const refused = (call, status) => assert.rejects(call, (error) => error.cause.response.status === status);
const each = (items, field) => items.map((item) => item[field]);

const scenarios = {
  async project() {
    assert.equal((await api.Users.showCurrentUser()).username, "developer");
    assert.equal((await new Gitlab({ host, oauthToken: token }).Users.showCurrentUser()).username, "developer");
    await refused(new Gitlab({ host, token: "mistyped" }).Users.showCurrentUser(), 401);

    const shown = await api.Projects.show(project);
    assert.equal(shown.web_url, `${host}/${project}`);
    assert.deepEqual(await api.Projects.show(shown.id), shown);
    await refused(api.Projects.show("group/other"), 404);

    const member = async (username) => {
      const [user] = await api.Users.all({ username });
      return api.ProjectMembers.show(project, user.id, { includeInherited: true });
    };
    assert.equal((await member("teammate")).access_level, 40);
    await refused(member("stranger"), 404);
    assert.deepEqual(each(await api.ProjectLabels.all(project), "name"), ["bug", "enhancement", "help wanted"]);
    assert.equal((await api.ProjectMilestones.all(project, { includeAncestors: true })).length, 2);
  },

  async issues() {
    const list = (options) => api.Issues.all({ projectId: project, ...options });
    assert.equal(new Set(each(await list({}), "iid")).size, 131);
    assert.equal((await list({ perPage: 500, page: 1 })).length, 100);
    const updatedAfter = new Date(Date.now() - 3_600_000).toISOString();
    const [issue, ...others] = await list({ updatedAfter, orderBy: "updated_at", withLabelsDetails: true });
    assert.deepEqual([issue.iid, each(issue.labels, "name"), others], [131, ["bug"], []]);

    const [, upload] = issue.description.match(/\((\/uploads\/.+)\)/);
    const headers = { "private-token": token };
    assert.equal(
      await (await fetch(`${host}/api/v4/projects/${issue.project_id}${upload}`, { headers })).text(),
      "trace",
    );

    await api.IssueNotes.create(project, 131, "Looking.\n```\n/close\n```\n\\/close");
    assert.equal((await api.Issues.show(131, { projectId: project })).updated_at, issue.updated_at);
    assert.equal((await api.IssueNotes.create(project, 131, "Done.\r\n/CLOSE")).body, "Done.");
    assert.equal((await api.IssueNotes.create(project, 131, "/unlabel ~bug", { showExpanded: true })).status, 202);

    const notes = await api.IssueNotes.all(project, 131, { sort: "asc", perPage: 2 });
    assert.deepEqual(each(notes, "system"), [true, false, false, false]);
    assert.deepEqual(each(notes, "internal"), [false, true, false, false]);
    assert.deepEqual(await api.IssueNotes.all(project, 131), notes.toReversed());
  },

  async mergeRequests() {
    const open = (branch, description) => api.MergeRequests.create(project, branch, "main", "A fix", { description });
    const status = async (iid) => (await api.MergeRequests.show(project, iid)).detailed_merge_status;
    const { iid, sha } = await open("fix/total", "Fixes issue #1, and fixes ticket #2.");
    await refused(open("fix/total"), 409);
    assert.deepEqual([await status(iid), await status(iid)], ["checking", "mergeable"]);
    const listed = await api.MergeRequests.all({ projectId: project, state: "opened", sourceBranch: "fix/total" });
    assert.deepEqual(each(listed, "iid"), [iid]);

    assert.deepEqual(each(await api.MergeRequests.allPipelines(project, iid), "status"), ["success", "failed"]);
    assert.equal((await api.Commits.show(project, "fix/total")).last_pipeline.status, "success");
    assert.deepEqual(each(await api.Commits.allStatuses(project, sha), "description"), ["2 tests failed", null]);
    await api.MergeRequestApprovals.approve(project, iid, { sha });
    await refused(api.MergeRequestApprovals.approve(project, iid), 401);
    assert.deepEqual(each(await api.MergeRequestNotes.all(project, iid), "body"), ["approved this merge request"]);

    const rival = await open("rival");
    await refused(api.MergeRequests.merge(project, iid, { sha: rival.sha }), 409);
    assert.equal((await api.MergeRequests.merge(project, iid, { sha })).state, "merged");
    await refused(api.MergeRequests.merge(project, rival.iid), 422);
    assert.equal(await status(rival.iid), "conflict");
    await refused(api.MergeRequests.merge(project, rival.iid), 405);
    const [teammate] = await api.Users.all({ username: "teammate" });
    const closed = await api.MergeRequests.edit(project, rival.iid, {
      stateEvent: "close",
      reviewerIds: [teammate.id],
    });
    assert.deepEqual(closed.reviewers, [teammate]);

    const release = await api.MergeRequests.create(project, "rival", "release", "A release");
    await refused(api.MergeRequests.merge(project, release.iid), 401);
  },
};

await scenarios[scenario]();
