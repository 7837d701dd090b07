import { expect, test } from "vitest";
import type { ChangedFile } from "@/api/bindings";
import { comparable, foldedAs, treeRows } from "./files";

const file = (path: string, additions = 1) => ({ path, additions, deletions: 0 }) as ChangedFile;

test("the tree nests folders, and joins those that hold only one another", () => {
  const rows = treeRows(
    ["a.txt", "src/main/java/A.java", "src/main/java/b/B.java", "src/test/T.java"].map((path) => file(path)),
  );
  expect(rows.map(({ depth, name }) => `${" ".repeat(depth)}${name}`)).toEqual([
    "a.txt",
    "src",
    " main/java",
    "  A.java",
    "  b",
    "   B.java",
    " test",
    "  T.java",
  ]);
});

test("generated and large files are folded, and files with similar names are not", () => {
  const files = [
    file("web/package-lock.json"),
    file("Cargo.lock"),
    file("big.rs", 601),
    file("src/lock.rs"),
    file("redist/a.js"),
  ];
  expect(files.map(foldedAs)).toEqual(["generated", "generated", "large", undefined, undefined]);
});

test("carriage returns show only where they are part of the change", () => {
  expect(comparable("a\r\nb\r\n", "a\r\nc\r\n")).toEqual(["a\nb\n", "a\nc\n"]);
  expect(comparable("a\r\nb\r\n", "a\r\nb\n")).toEqual(["a␍\nb␍\n", "a␍\nb\n"]);
  expect(comparable(null, "a\r\n")).toEqual(["", "a\n"]);
});

test("characters that reorder or hide code are shown as escapes, and ordinary ones are not", () => {
  const ordinary = "\ufeff\té 👩\u200d💻 שלום\n";
  expect(comparable(ordinary, "a\u202eb\u009bc\u{e0041}\ufeff\rd\n")).toEqual([
    ordinary,
    "a\\u{202e}b\\u{9b}c\\u{e0041}\\u{feff}\\u{d}d\n",
  ]);
});
