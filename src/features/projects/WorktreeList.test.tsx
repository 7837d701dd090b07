import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { project } from "@/testing/samples";
import { show } from "@/testing/window";
import { WorktreeList } from "./WorktreeList";

test("kept setups count as disk use, even when no worktree is left", async () => {
  const answers = { list_kept_worktrees: [], measure_kept_setups: 250_000_000 };
  const { sent } = await show(<WorktreeList projectId={project.id} />, answers);
  expect(await screen.findByRole("listitem")).toHaveTextContent(/^Kept setups.*250 MB$/);
  expect(sent("measure_kept_setups")).toEqual([{ projectId: project.id }]);
});
