import { screen, waitFor, within } from "@testing-library/react";
import { expect, test } from "vitest";
import type { CommandRun, Evidence, Review, TicketWithDiff } from "@/api/bindings";
import { attempt, project, refusal, ticket, worktree } from "@/testing/samples";
import { type Answers, show } from "@/testing/window";
import { Files } from "./diff/Files";
import { contrast } from "./EvidencePanel";
import { fixOf } from "./fix";
import { ReviewActions } from "./ReviewActions";

const engine: Answers = {
  get_worktree_files: [
    {
      old: "one\ntwo\nthree\n",
      new: "one\n2\nthree\n",
      hunks: [{ old_start: 1, old_count: 1, new_start: 1, new_count: 1 }],
    },
  ],
  list_comments: [],
  compare_fixes_with_base: null,
  get_worktree_state: { missing: false, has_edits: false, disk_bytes: 0 },
  get_commit_message: "The total is wrong",
  list_local_branches: ["main", "release", "topic"].map((name) => ({
    name,
    current: name === "release",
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
      <Files fix={fix} isActive />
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

test("a sent comment sits under its line with its reply, and one whose line is gone under the file's name", async () => {
  const thread = (number: number, line: number, body: string) => ({
    number,
    author: "agent",
    comment: { path: "total.txt", line, body },
    reply: `Reply ${number}`,
    resolved: false,
  });
  const { user, sent } = await review({
    list_comments: [thread(1, 2, "A digit"), thread(2, 40, "Gone")],
    resolve_comment: null,
  });
  const comment = await screen.findByRole("figure", { name: "Comment 1" });
  expect(screen.getByRole("article")).toHaveTextContent(/total\.txt.*Gone.*one.*two.*2.*A digit.*Reply 1.*three/);
  await user.click(within(comment).getByRole("button", { name: "Resolve" }));
  expect(sent("resolve_comment")).toEqual([{ attemptId: attempt.id, number: 1, resolved: true }]);
});

test("a range is picked with the keys", async () => {
  const { user, sent } = await review({ send_feedback: ticket });
  await button("Comment on line 3");
  await user.keyboard("{ArrowDown}x{ArrowDown}{ArrowDown}{ArrowDown}{Enter}");
  await user.type(await screen.findByLabelText("Comment on lines 1 to 3"), "All of it");
  await user.click(await button("Request changes"));
  await user.click(await button("Send review"));
  expect(sent("send_feedback")).toMatchObject([{ comments: [{ start_line: 1, line: 3, body: "All of it" }] }]);
});

test("a later round opens on the diff from the user's commit, and takes no comment on its old side", async () => {
  const reviews = [sentReview("user", "first"), sentReview("user", "second"), sentReview("agent", "third")];
  const { sent } = await review({ get_worktree_diff: { ...ticket.diff, from: "second" } }, { ...ticket, reviews });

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
  expect(sent("resolve_conflict")).toEqual([{ worktreeId: "worktree", branch: "main", byAgent: true }]);
});

test("the reviewed commit goes to several branches, and only one that refused it is left to try again", async () => {
  const apply_fix_to_branches = ({ requests: [{ branch }] }: { requests: [{ branch: string }] }) => [
    {
      branch,
      checks: [],
      ...(branch === "main" ? { application: { warning: null }, error: null } : { application: null, error: refusal }),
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
    ["main", "release"].map((branch) => ({
      worktreeId: "worktree",
      requests: [{ ...request, branch }],
      checkFirst: true,
    })),
  );
  const dialog = within(screen.getByRole("dialog"));
  expect(dialog.getByText("Applied to main")).toBeVisible();
  expect(dialog.getByRole("combobox", { name: "Branch" })).toHaveTextContent("release");
  expect(dialog.getByLabelText("Commit message")).toHaveValue(request.message);
});

test("a branch that has a port of its own gets that port's fix, and the dialog says so", async () => {
  const ported = { ...worktree, id: "ported", fix_commit: "ported-fix" };
  const purpose = { kind: "port", of_attempt: attempt.id, branch: "main" } as const;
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
