import { expect, test } from "vitest";
import { shownTitle } from "./visible";

test("a long title is cut between two characters, and cannot reorder its row", () => {
  expect(shownTitle(`\u202e${"😀".repeat(33_000)}`)).toBe(`\\u{202e}${"😀".repeat(249)}…`);
  expect(shownTitle("The total is wrong")).toBe("The total is wrong");
});
