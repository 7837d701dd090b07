// A diff as one flat list of rows. The view draws only those that are on the screen.
import type { ChangedFile, FileVersions, FixPart, Hunk } from "@/api/bindings";
import type { Place } from "../draft";
import { comparable } from "./files";

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT = 3;

export type Side = "old" | "new";

/** The lines of a file before and after, as they are shown. */
export type Text = Record<Side, string[]>;

/**
 * Each side has the index of a line, from 0, or nothing. In a unified diff, `pair` is the line that it replaces or is
 * replaced by.
 */
export type LineRow = {
  kind: "line";
  old?: number;
  new?: number;
  pair?: number;
  isChanged: boolean;
  /** It is in a part of the fix that the proof passes without. */
  isUnproven?: boolean;
};

type Content =
  | { kind: "file" | "facts" | "pictures" | "loading" }
  | { kind: "note"; note: "binary" | "tooLarge" | "sameContent" }
  | { kind: "unproven"; isWholeFile: boolean }
  | { kind: "gap"; count: number }
  | { kind: "comments"; places: Place[] }
  | LineRow;

/** A file with everything that its rows depend on. `versions` is undefined until it is loaded. */
export type FileView = {
  file: ChangedFile;
  isOpen: boolean;
  isSplit: boolean;
  versions?: FileVersions;
  error?: unknown;
};

export type Row = Content & { key: string; view: FileView };

type AddRow = (id: string, content: Content) => void;

/** What makes a file show more than its changes. */
type Extras = {
  /** The places in this file that have comments. */
  places: Place[];
  /** The parts of this file that the proof passes without. */
  unproven?: FixPart[];
  /** The keys of the gaps that the user has opened. */
  openGaps: ReadonlySet<string>;
  /** Whether an unchanged line must be shown. It is given the line's text and its index in the new version. */
  isWanted?: (line: string, index: number) => boolean;
};

const texts = new WeakMap<FileVersions, Text>();

export function textOf(versions: FileVersions): Text {
  const known = texts.get(versions);
  if (known) return known;
  const lines = (text: string) => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
  const [before, after] = comparable(versions.old, versions.new);
  const text = { old: lines(before), new: lines(after) };
  texts.set(versions, text);
  return text;
}

export const fileKey = (path: string) => `file ${path}`;

export function rowsOfFile(view: FileView, extras: Extras): Row[] {
  const { path } = view.file;
  const rows: Row[] = [];
  const add: AddRow = (id, content) => rows.push(Object.assign(content, { key: `${id} ${path}`, view }));
  const body = view.isOpen ? view.versions : undefined;
  const text = body?.hunks.length ? textOf(body) : undefined;
  // A comment whose line can't be shown goes under the file's name, so that none is hidden.
  const isOnLine = ({ line, old_side }: Place) =>
    line !== null && line <= (text?.[old_side ? "old" : "new"].length ?? 0);
  const onFile = extras.places.filter((place) => place.line === null || (body && !isOnLine(place)));
  add("file", { kind: "file" });
  if (view.isOpen && extras.unproven?.some(({ line }) => line === null))
    add("unproven", { kind: "unproven", isWholeFile: true });
  if (onFile.length > 0) add("comments", { kind: "comments", places: onFile });
  if (view.isOpen && !body) add("loading", { kind: "loading" });
  if (!body) return rows;

  if (body.old_image || body.new_image) add("pictures", { kind: "pictures" });
  else if (!text)
    add("note", { kind: "note", note: body.binary ? "binary" : body.too_large ? "tooLarge" : "sameContent" });
  else {
    if (hasUnusualForm(body)) add("facts", { kind: "facts" });
    addLines(body.hunks, text, view, { ...extras, places: extras.places.filter(isOnLine) }, add);
  }
  return rows;
}

function addLines(hunks: Hunk[], text: Text, view: FileView, extras: Extras, add: AddRow) {
  const { places, unproven, openGaps, isWanted } = extras;
  const addLine = (line: LineRow) => {
    const id = `${line.old}:${line.new}`;
    add(id, line);
    const here = places.filter((place) => line[place.old_side ? "old" : "new"] === (place.line ?? 0) - 1);
    if (here.length > 0) add(`comments ${id}`, { kind: "comments", places: here });
  };
  /**
   * Adds the `count` unchanged lines that start at `old` and `now`. Those from `hideFrom` to `hideTo` may go in gaps.
   */
  const addUnchanged = (old: number, now: number, count: number, hideFrom: number, hideTo: number) => {
    const canHide = (step: number) =>
      step >= hideFrom &&
      step < hideTo &&
      !isWanted?.(text.new[now + step] ?? "", now + step) &&
      !places.some((place) => isNear(place, (place.old_side ? old : now) + step));
    for (let step = 0; step < count; ) {
      let length = 1;
      if (canHide(step)) while (canHide(step + length)) length++;
      const id = `gap ${now + step}`;
      if (length > 1 && !openGaps.has(`${id} ${view.file.path}`)) add(id, { kind: "gap", count: length });
      else
        for (let line = step; line < step + length; line++)
          addLine({ kind: "line", old: old + line, new: now + line, isChanged: false });
      step += length;
    }
  };
  let [old, now] = [0, 0];
  let lastPart: FixPart | undefined;
  for (const hunk of hunks) {
    const count = hunk.new_start - now;
    addUnchanged(old, now, count, hunk === hunks[0] ? 0 : CONTEXT, count - CONTEXT);
    const part = unproven?.find((part) => touches(part, hunk));
    if (part?.line && part !== lastPart) add(`unproven ${part.line}`, { kind: "unproven", isWholeFile: false });
    lastPart = part;
    for (const line of changedLines(hunk, view.isSplit)) addLine(part ? { ...line, isUnproven: true } : line);
    [old, now] = [hunk.old_start + hunk.old_count, hunk.new_start + hunk.new_count];
  }
  addUnchanged(old, now, text.new.length - now, CONTEXT, text.new.length - now);
}

/** The ends count too, because deleted lines take no room in the new file. */
function touches({ line, lines }: FixPart, { new_start, new_count }: Hunk) {
  return line === null || (new_start <= line - 1 + lines && new_start + new_count >= line - 1);
}

function isNear({ line, start_line }: Place, index: number) {
  return line !== null && index >= (start_line ?? line) - 1 - CONTEXT && index < line + CONTEXT;
}

function changedLines({ old_start, old_count, new_start, new_count }: Hunk, isSplit: boolean): LineRow[] {
  const old = (step: number) => (step < old_count ? old_start + step : undefined);
  const now = (step: number) => (step < new_count ? new_start + step : undefined);
  const times = (length: number, make: (step: number) => Partial<LineRow>) =>
    Array.from({ length }, (_, step): LineRow => ({ kind: "line", isChanged: true, ...make(step) }));
  if (isSplit) return times(Math.max(old_count, new_count), (step) => ({ old: old(step), new: now(step) }));
  return [
    ...times(old_count, (step) => ({ old: old(step), pair: now(step) })),
    ...times(new_count, (step) => ({ new: now(step), pair: old(step) })),
  ];
}

/** Whether the encoding, the line endings or the end of the file need a word. */
function hasUnusualForm({ old, new: now, old_encoding, new_encoding }: FileVersions) {
  return (
    Boolean(old_encoding || new_encoding) ||
    [old, now].some((text) => text && (text.includes("\r\n") || !text.endsWith("\n")))
  );
}

/** The text of one side of a row, if it has that side. */
export function lineOf(row: Row, side: Side): string | undefined {
  const index = row.kind === "line" ? row[side] : undefined;
  return index === undefined || !row.view.versions ? undefined : textOf(row.view.versions)[side][index];
}
