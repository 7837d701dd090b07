import { expect, test } from "vitest";
import { foundMarks, type Mark, searchable, segments, syntaxMarks, wordMarks } from "./marks";

const marked = (line: string, marks: Mark[]) =>
  segments(line, marks).flatMap(({ text, className }) => (className ? [text] : []));

test("a comment that spans lines is coloured on each, and an unknown language on none", () => {
  const lines = ["a /* one", "two */ b"];
  const marks = syntaxMarks("src/main.rs", lines);
  expect(lines.map((line, index) => marked(line, marks[index] ?? []))).toEqual([["/* one"], ["two */"]]);
  expect(syntaxMarks("notes.extend", [...lines])).toEqual([]);
});

test("changed words stand out, unless the whole line is new", () => {
  const line = "return Math.round(amount);";
  expect(marked(line, wordMarks(line, "return Math.floor(amount);", "word"))).toEqual(["round"]);
  expect(wordMarks(line, "// Nothing like it", "word")).toEqual([]);
});

test("a search ignores case and accents, and marks the text as it is written", () => {
  const line = "👩 İ Échéance, echeance";
  expect(marked(line, foundMarks(line, searchable("ECHÉANCE"), "found"))).toEqual(["Échéance", "echeance"]);
});
