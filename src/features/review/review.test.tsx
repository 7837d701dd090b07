import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { CommandRun, Evidence, Review, TicketWithDiff } from "@/api/bindings";
import { attempt, project, refusal, ticket, worktree } from "@/testing/samples";
import { type Answers, show } from "@/testing/window";
import { Changes } from "./Changes";
import { contrast } from "./EvidencePanel";
import { fixOf } from "./fix";
import { ReviewActions } from "./ReviewActions";

const engine: Answers = {
  get_worktree_file: { old: "one\ntwo\nthree\n", new: "one\n2\nthree\n", binary: false, too_large: false },
  get_worktree_state: { missing: false, has_edits: false, disk_bytes: 0 },
  get_commit_message: "The total is wrong",
  list_local_branches: ["main", "release", "topic"].map((name) => ({
    name,
    current: name === "topic",
    checked_out_at: null,
  })),
  get_fix_for_branch: worktree,
  preview_apply: { state: "clean" },
};

function review(answers: Answers = {}, subject: TicketWithDiff = ticket) {
  const fix = fixOf(subject, attempt);
  if (!fix) throw new Error("The sample has no fix.");
  return show(
    <>
      <ReviewActions fix={fix} project={project} />
      <Changes fix={fix} known={subject.diff} />
    </>,
    { ...engine, ...answers },
  );
}

const button = (name: string) => screen.findByRole("button", { name });

const sentReview = (author: Review["author"], commit: string, body = ""): Review => ({
  id: `${author} ${commit}`,
  attempt_id: attempt.id,
  author,
  verdict: "request_changes",
  commit,
  body: "",
  comments: [{ path: "total.txt", line: 2, old_side: false, body }],
  handled: true,
  created_at: ticket.detected_at,
});

test("comments outlast the screen and a refusal, then go as one review", async () => {
  const first = await review({ send_feedback: () => Promise.reject(refusal) });
  await first.user.click(await button("Comment on old line 2"));
  await first.user.keyboard("Why?");
  await first.user.click(await button("Comment on line 2"));
  await first.user.keyboard("Spell it out");
  await first.user.click(await button("Request changes"));
  await first.user.type(screen.getByLabelText("Overall comment"), "Nearly");
  await first.user.click(await button("Send review"));
  await screen.findByText(refusal.message);
  first.unmount();

  const { user, sent } = await review({ send_feedback: ticket });
  await user.click(await button("Request changes"));
  await user.click(await button("Send review"));
  await waitFor(() => expect(localStorage).toHaveLength(0));
  const comments = [
    { path: "total.txt", line: 2, old_side: true, body: "Why?" },
    { path: "total.txt", line: 2, old_side: false, body: "Spell it out" },
  ];
  expect(sent("send_feedback")).toEqual([{ ticketId: ticket.id, body: "Nearly", comments }]);
});

test("the reviewer's comment sits under its line, unless it was about an earlier commit", async () => {
  await review(
    {},
    { ...ticket, reviews: [sentReview("agent", "earlier", "Outdated"), sentReview("agent", "fix", "A digit")] },
  );
  const line = (await button("Comment on line 2")).closest("tr");
  await waitFor(() => expect(line?.nextElementSibling).toHaveTextContent("A digit"));
  expect(screen.queryByText(/Outdated/)).toBeNull();
});

test("the diff since the last review starts at the user's commit, and takes no comment on its old side", async () => {
  const reviews = [sentReview("user", "first"), sentReview("user", "second"), sentReview("agent", "third")];
  const { user, sent } = await review(
    { get_worktree_diff: { ...ticket.diff, from: "second" } },
    { ...ticket, reviews },
  );
  await user.click(screen.getByRole("radio", { name: "Since last review" }));
  await button("Comment on line 2");
  expect(sent("get_worktree_diff")).toEqual([{ worktreeId: "worktree", since: "second" }]);
  expect(screen.queryByRole("button", { name: "Comment on old line 2" })).toBeNull();
});

test("evidence for another commit is no evidence", () => {
  const evidence: Evidence = {
    commit: "earlier",
    level: "proven",
    doubt: null,
    detail: null,
    tests: [],
    runs: [],
    flags: [],
  };
  expect(fixOf(ticket, { ...attempt, evidence })?.evidence).toBeNull();
  expect(fixOf(ticket, { ...attempt, evidence: { ...evidence, commit: "fix" } })?.evidence?.level).toBe("proven");
});

test("the outputs side by side are the new tests', unless something else went wrong", () => {
  const run = (purpose: CommandRun["purpose"], result: CommandRun["result"]) => ({
    purpose,
    result,
    command: "",
    exit_code: 0,
    output: "",
    duration_ms: 0,
  });
  const proof = [
    run("check_fix", "passed"),
    run("check_base", "passed"),
    run("test_base", "failed"),
    run("test_fix", "passed"),
  ];
  expect(contrast(proof)).toEqual([run("test_base", "failed"), run("test_fix", "passed")]);
  expect(contrast([...proof, run("check_fix", "timed_out")])).toEqual([
    run("test_base", "failed"),
    run("check_fix", "timed_out"),
  ]);
  expect(contrast([run("setup", "failed")])).toEqual([run("setup", "failed")]);
});

test("a conflict lists its files and offers a resolution in place of applying", async () => {
  const { user, sent } = await review({
    preview_apply: { state: "conflict", files: ["total.txt"] },
    resolve_conflict: ticket,
  });
  await user.click(await button("Apply fix"));
  expect(await screen.findByRole("list", { name: "Conflicting files" })).toHaveTextContent("total.txt");
  expect(await button("Apply")).toBeDisabled();
  await user.click(await button("Resolve with an agent"));
  expect(sent("resolve_conflict")).toEqual([{ worktreeId: "worktree", branch: "topic", byAgent: true }]);
});

test("the reviewed commit goes to several branches, and only one that refused it is left to try again", async () => {
  const apply_fix_to_branches = ({ requests: [{ branch }] }: { requests: [{ branch: string }] }) => [
    {
      branch,
      checks: [],
      ...(branch === "topic" ? { application: { warning: null }, error: null } : { application: null, error: refusal }),
    },
  ];
  const { user, sent } = await review({ apply_fix_to_branches });
  await user.click(await button("Apply fix"));
  await user.click(await button("Add another branch"));
  await user.click(screen.getByText("Choose a branch"));
  await user.click(screen.getByRole("option", { name: "release" }));
  await user.type(screen.getByLabelText("Commit message"), " no more");
  await user.click(screen.getByRole("checkbox", { name: "Run the checks on each branch first" }));
  await user.click(await button("Apply to 2 branches"));
  await screen.findByText(refusal.message);

  const request = { create: false, commit: "fix", message: "The total is wrong no more", without_edits: false };
  expect(sent("apply_fix_to_branches")).toEqual(
    ["topic", "release"].map((branch) => ({
      worktreeId: "worktree",
      requests: [{ ...request, branch }],
      checkFirst: true,
    })),
  );
  const dialog = within(screen.getByRole("dialog"));
  expect(dialog.getByText("Applied to topic")).toBeVisible();
  expect(dialog.getByRole("combobox", { name: "Branch" })).toHaveTextContent("release");
  expect(dialog.getByLabelText("Commit message")).toHaveValue(request.message);
});

test("a branch that has a port of its own gets that port's fix, and the dialog says so", async () => {
  const ported = { ...worktree, id: "ported", fix_commit: "ported-fix" };
  const purpose = { kind: "port", of_attempt: attempt.id, branch: "topic" } as const;
  const attempts = [attempt, { ...attempt, id: "port", number: 2, purpose, worktree_id: ported.id }];
  const { user, sent } = await review(
    { get_fix_for_branch: ported, apply_fix_to_branches: [] },
    { ...ticket, attempts },
  );
  await user.click(await button("Apply fix"));
  await screen.findByText(/gets the fix of attempt 2/);
  await user.click(await button("Apply"));
  expect(sent("apply_fix_to_branches")).toMatchObject([{ worktreeId: "ported", requests: [{ commit: "ported-fix" }] }]);
});
