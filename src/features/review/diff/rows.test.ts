import { expect, test } from "vitest";
import type { ChangedFile, FileVersions } from "@/api/bindings";
import { lineOf, type Row, rowsOfFile } from "./rows";

const numbers = Array.from({ length: 30 }, (_, index) => `${index + 1}\n`);

/** Line 10 becomes two lines, and line 30 is deleted. */
const versions = {
  old: numbers.join(""),
  new: numbers.toSpliced(29, 1).toSpliced(9, 1, "ten\n", "more\n").join(""),
  hunks: [
    { old_start: 9, old_count: 1, new_start: 9, new_count: 2 },
    { old_start: 29, old_count: 1, new_start: 30, new_count: 0 },
  ],
} as FileVersions;

function outline(isSplit: boolean, extras = {}) {
  const view = { file: { path: "a" } as ChangedFile, isOpen: true, isSplit, versions };
  const text = (row: Row) => {
    if (row.kind !== "line") return row.kind === "gap" ? `(${row.count})` : row.kind;
    const [old, now] = [lineOf(row, "old"), lineOf(row, "new")];
    if (!row.isChanged) expect(old).toBe(now);
    return row.isChanged ? `${old ? `-${old}` : ""}${now ? `+${now}` : ""}` : now;
  };
  return rowsOfFile(view, { places: [], openGaps: new Set(), ...extras })
    .map(text)
    .join(" ");
}

test("changes come with three lines around them, in either layout", () => {
  expect(outline(false)).toBe("file (6) 7 8 9 -10 +ten +more 11 12 13 (13) 27 28 29 -30");
  expect(outline(true)).toBe("file (6) 7 8 9 -10+ten +more 11 12 13 (13) 27 28 29 -30");
});

test("a gap opens for the user, for a search, and around a comment", () => {
  expect(outline(true, { openGaps: new Set(["gap 0 a"]) })).toMatch(/^file 1 2 3 4 5 6 7 8 9 -10/);
  expect(outline(true, { isWanted: (line: string) => line === "20" })).toContain("13 (6) 20 (6) 27");
  const places = [{ path: "a", line: 20, old_side: true }];
  expect(outline(true, { places })).toContain("13 (3) 17 18 19 20 comments 21 22 23 (3) 27");
});

test("a part that the proof passes without is marked once, even if it only deletes lines", () => {
  const marked = (line: number | null, lines: number) => outline(true, { unproven: [{ line, lines }] });
  expect(marked(31, 0)).toMatch(/9 -10\+ten .* 29 unproven -30$/);
  expect(marked(10, 21)).toMatch(/9 unproven -10\+ten .* 29 -30$/);
  expect(marked(null, 0)).toMatch(/^file unproven \(6\) 7 8 9 -10/);
});
