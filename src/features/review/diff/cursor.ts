// Where the user is in a diff, and the ways to go elsewhere in it.
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { useLocation, useSearchParams } from "react-router";
import type { Diff } from "@/api/bindings";
import { recall, remember } from "@/ui/remembered";
import type { DiffCursor } from "./DiffScroller";
import { searchable } from "./marks";
import { fileKey, lineOf, type Row } from "./rows";

export type Cursor = ReturnType<typeof useDiffCursor>;

export function useDiffCursor({ from, to }: Diff, rows: Row[]) {
  // The place changes with each scrolled row, so it is not React's state.
  const memory = `diff:${from}:${to}`;
  const [value, setValue] = useState(() => recall<DiffCursor>(memory));
  const [path, setPath] = useState<string>();
  const notePlace = (row: Row) => {
    remember<DiffCursor>(memory, {
      key: row.key,
      scroll: row.key === value?.key && row.kind !== "file" ? "center" : "start",
    });
    setPath(row.view.file.path);
  };
  const index = () => {
    const place = recall<DiffCursor>(memory);
    return Math.max(
      rows.findIndex(({ key }) => key === place?.key),
      0,
    );
  };
  const goTo = (row: Row | undefined, scroll: DiffCursor["scroll"]) => {
    if (!row) return;
    setValue({ key: row.key, scroll });
    notePlace(row);
  };
  const goToFile = (path: string, scroll: DiffCursor["scroll"] = "start") => setValue({ key: fileKey(path), scroll });
  return {
    value,
    /** The path of the file that the user is at. */
    path,
    notePlace,
    row: () => rows[index()],
    /** The nearest row that fits, after or before the user's. */
    beyond: (step: 1 | -1, fits: (row: Row) => boolean) =>
      step === 1 ? rows.slice(index() + 1).find(fits) : rows.slice(0, index()).findLast(fits),
    point: (key: string) => setValue({ key }),
    goTo,
    goToFile,
    /** A line that is not shown leads to its file. */
    goToLine: (path: string, line: number) => {
      const row = rows.find((row) => row.view.file.path === path && row.kind === "line" && row.new === line - 1);
      if (row) goTo(row, "center");
      else goToFile(path);
    },
  };
}

/** Goes through the lines that have `wanted`, starting with the nearest. */
export function useFound(rows: Row[], wanted: string, cursor: Cursor) {
  const found = useMemo(() => {
    const fits = (row: Row) =>
      [lineOf(row, "old"), lineOf(row, "new")].some((line) => line && searchable(line).includes(wanted));
    return new Set(wanted ? rows.filter(fits) : []);
  }, [rows, wanted]);
  const onStep = (step: 1 | -1) =>
    cursor.goTo(cursor.beyond(step, (row) => found.has(row)) ?? [...found].at(step === 1 ? 0 : -1), "center");
  const start = useEffectEvent(() => {
    const row = cursor.row();
    if (row && found.has(row)) cursor.goTo(row, "center");
    else onStep(1);
  });
  useEffect(() => {
    if (wanted) start();
  }, [wanted]);
  return { place: [...found].findIndex(({ key }) => key === cursor.value?.key) + 1, count: found.size, onStep };
}

/** The file that a link leads to. Its line is 0 if the link names none. */
export type Target = { path: string; line: number };

/** Each click on a link makes a new object, even for the same place. */
export function useTarget(): Target | undefined {
  const [params] = useSearchParams();
  const { key } = useLocation();
  const [path, line] = [params.get("file"), Number(params.get("line"))];
  return useMemo(() => (path ? { path, line, key } : undefined), [path, line, key]);
}
