import { screen } from "@testing-library/react";
import { expect, test } from "vitest";
import type { LeftOut as LeftOutPath } from "@/api/bindings";
import { ticket } from "@/testing/samples";
import { show } from "@/testing/window";
import { LeftOut } from "./LeftOut";

test("each path that is left out of the fix is named with its reason", async () => {
  const left_out: LeftOutPath[] = [
    { path: "dump.sql", reason: "too_large" },
    { path: "lib/new.py", reason: "ignored" },
  ];
  const attempt = ticket.attempts[0];
  if (!attempt) throw new Error("The sample has no attempt.");
  await show(<LeftOut attempt={{ ...attempt, progress: { ...attempt.progress, left_out } }} />);
  const lines = screen.getAllByRole("listitem").map((item) => item.textContent);
  expect(lines).toEqual(["dump.sqlOver 50 MiB", "lib/new.pyIgnored by git"]);
});
