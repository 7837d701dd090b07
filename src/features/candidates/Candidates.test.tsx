import { screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import type { AttemptView, CandidateScore, TestTally } from "@/api/bindings";
import { attempt, ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { Candidates } from "./Candidates";

const other: AttemptView = { ...attempt, id: "other", number: 2, actions: ["choose"] };

const score = ({ id, number }: AttemptView, tally: TestTally): CandidateScore => ({
  attempt_id: id,
  number,
  agent: "scripted",
  commit: "fix",
  evidence: "proven",
  results: [tally],
  passed: tally.passed,
  warnings: 0,
  lines: 4,
});

test("the grid says why one won, and another can be read or chosen", async () => {
  const comparison = {
    message: "The first passes the most tests.",
    test_sets: [{ of_attempt: null, tests: ["rounds up", "rounds down"] }],
    candidates: [
      score(attempt, { passed: 2, failed: 0, not_run: 0 }),
      score(other, { passed: 0, failed: 1, not_run: 1 }),
    ],
  };
  const onShow = vi.fn();
  const { user, sent } = await show(
    <Candidates ticket={{ ...ticket, attempts: [attempt, other], comparison }} shown={attempt.id} onShow={onShow} />,
    { choose_attempt: ticket },
  );
  expect(screen.getByRole("status")).toHaveTextContent(comparison.message);
  expect(screen.getByRole("columnheader", { name: "Challenger" })).toHaveAttribute("title", "rounds up\nrounds down");
  expect(screen.getByRole("cell", { name: "Passed: 0. Failed: 1. Not run: 1." })).toHaveTextContent("0/2");
  await user.click(screen.getByRole("button", { name: "Candidate 2" }));
  expect(onShow).toHaveBeenCalledWith(other.id);
  await user.click(screen.getByRole("button", { name: "Choose candidate 2" }));
  expect(sent("choose_attempt")).toEqual([{ attemptId: other.id }]);
});
