import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { SweepFinding } from "@/api/bindings";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { SweepPanel } from "./SweepPanel";

const finding: SweepFinding = {
  reproduction: "not_reproduced",
  message: "The test passes.",
  summary: "<b>I tried</b>",
  commit: "base",
  failures: [],
  same_as: null,
  passes_since: null,
};

test.each([
  [finding, "Not reproduced"],
  [{ ...finding, passes_since: { commit: "0123456789", title: "Round up" } }, "Test passes since 01234567"],
  [null, "Not swept: no budget left"],
])("a sweep with no failing test never looks like a fix: %#", async (finding, title) => {
  const progress = { ticket_id: ticket.id, attempt_id: ticket.chosen_attempt_id, status: "Done", error: null } as const;
  const sweep = { ...progress, finding, test_files: [] };
  const { container } = await show(<SweepPanel ticket={ticket} sweep={sweep} answer={null} />);
  expect(screen.getByRole("heading", { name: title })).toBeVisible();
  expect(container).not.toHaveTextContent(/fixed/i);
  expect(container.querySelector(".text-good, b")).toBeNull();
});
