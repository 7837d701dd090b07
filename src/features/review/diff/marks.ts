// The parts of a line that stand out: its syntax, the words that changed, and what a search found.
import { diffWordsWithSpace } from "diff";
import { refractor } from "refractor";
import jsx from "refractor/jsx";
import toml from "refractor/toml";
import tsx from "refractor/tsx";
import { fold } from "@/ui/fold";

for (const language of [jsx, toml, tsx]) refractor.register(language);

/** From `start` to just before `end`. */
export type Mark = { start: number; end: number; className: string };

/** Colouring runs on the window's own thread, so a file with more characters goes without. */
const LONGEST_COLOURED = 100_000;
const LONGEST_COMPARED = 1000;

/** The extensions that the library doesn't know as the name of a language. */
const languages = new Map(
  Object.entries({
    rs: "rust",
    h: "c",
    hpp: "cpp",
    cc: "cpp",
    mjs: "js",
    cjs: "js",
    mts: "ts",
    vue: "html",
    pl: "perl",
  }),
);

const tokens = {
  "text-muted": ["comment", "prolog", "doctype", "cdata", "punctuation", "operator"],
  "text-(--code-keyword)": ["keyword", "atrule", "important", "tag"],
  "text-(--code-string)": ["string", "char", "regex", "url", "attr-value", "inserted"],
  "text-(--code-literal)": ["boolean", "number", "constant", "symbol", "entity", "deleted"],
  "text-(--code-name)": ["function", "class-name", "builtin", "property", "selector", "attr-name"],
};
const colours = new Map(Object.entries(tokens).flatMap(([colour, kinds]) => kinds.map((kind) => [kind, colour])));

type Node = ReturnType<typeof refractor.highlight>["children"][number];

const coloured = new WeakMap<string[], Mark[][]>();

/** The colours of each line. A file is read as a whole, because a string or a comment may span lines. */
export function syntaxMarks(path: string, lines: string[]): Mark[][] {
  const marks = coloured.get(lines) ?? highlight(path, lines.join("\n"));
  coloured.set(lines, marks);
  return marks;
}

function highlight(path: string, text: string): Mark[][] {
  const extension = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const language = languages.get(extension) ?? extension;
  if (text.length > LONGEST_COLOURED || !refractor.listLanguages().includes(language)) return [];
  const lines: Mark[][] = [[]];
  let column = 0;
  const visit = (node: Node, className?: string) => {
    if (node.type === "element") {
      const own = [node.properties.className]
        .flat()
        .map((kind) => colours.get(String(kind)))
        .find(Boolean);
      for (const child of node.children) visit(child, own ?? className);
    } else if (node.type === "text") {
      for (const [index, part] of node.value.split("\n").entries()) {
        if (index > 0) lines.push([]);
        const start = index > 0 ? 0 : column;
        column = start + part.length;
        if (className) lines.at(-1)?.push({ start, end: column, className });
      }
    }
  };
  for (const node of refractor.highlight(text, language).children) visit(node);
  return lines;
}

/** The words of `line` that `other` doesn't have. None if the two have little in common. */
export function wordMarks(line: string, other: string, className: string): Mark[] {
  if (line.length + other.length > LONGEST_COMPARED) return [];
  const marks: Mark[] = [];
  let [start, kept] = [0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(other, line)) {
    if (removed) continue;
    // A space between two changed words is marked with them.
    if (added)
      marks.push({
        start: marks.at(-1)?.end === start - 1 && line[start - 1] === " " ? start - 1 : start,
        end: start + value.length,
        className,
      });
    else kept += value.trim().length;
    start += value.length;
  }
  return kept * 3 < line.trim().length ? [] : marks;
}

/** Drops case and accents, and keeps every character in its place. */
export const searchable = (text: string) =>
  text.replace(/[^ -~]/g, (letter) => (fold(letter).length === 1 ? fold(letter) : letter)).toLowerCase();

/** `wanted` is already searchable. */
export function foundMarks(line: string, wanted: string, className: string): Mark[] {
  const [text, marks] = [searchable(line), [] as Mark[]];
  for (
    let start = wanted ? text.indexOf(wanted) : -1;
    start >= 0;
    start = text.indexOf(wanted, start + wanted.length)
  ) {
    marks.push({ start, end: start + wanted.length, className });
  }
  return marks;
}

/** Cuts a line wherever a mark starts or ends. Where marks overlap, the last one wins. */
export function segments(line: string, marks: Mark[]) {
  const cuts = [...new Set([0, ...marks.flatMap(({ start, end }) => [start, end])])]
    .filter((cut) => cut < line.length)
    .sort((a, b) => a - b);
  return cuts.map((start, index) => ({
    start,
    text: line.slice(start, cuts[index + 1]),
    className: marks.findLast((mark) => mark.start <= start && start < mark.end)?.className,
  }));
}
