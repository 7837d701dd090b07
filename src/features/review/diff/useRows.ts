import { useQueries, useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { ChangedFile, Diff, FileVersions, FixPart } from "@/api/bindings";
import { queries } from "@/api/queries";
import type { Place } from "../draft";
import type { Target } from "./cursor";
import { foldedAs, useViewed } from "./files";
import { searchable } from "./marks";
import { rowsOfFile } from "./rows";

type Input = {
  worktreeId: string;
  diff: Diff;
  /** The files of the diff that pass the filter. */
  files: ChangedFile[];
  places: Place[];
  unproven: FixPart[];
  isSplit: boolean;
  /** What the user is looking for, without case or accents. */
  wanted: string;
  target?: Target;
};

const contentsOf = (results: { data?: FileVersions; error: unknown }[]) =>
  results.map(({ data, error }) => ({ data, error }));

/** The rows of a diff, and the ways to open and fold parts of it. */
export function useRows({ worktreeId, diff, files, places, unproven, isSplit, wanted, target }: Input) {
  const { isViewed, setViewed } = useViewed(worktreeId);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [openGaps, setOpenGaps] = useState<ReadonlySet<string>>(new Set());
  const isOpen = (file: ChangedFile) =>
    toggled.get(file.path) ??
    (file.path === target?.path && target.line > 0 ? true : !foldedAs(file) && !isViewed(file));

  // Every usual file is read before any is drawn. So no row moves, and a jump to a late file ends on that file.
  const usual = useMemo(() => diff.files.filter((file) => !foldedAs(file)), [diff]);
  const together = useQuery(queries.files(worktreeId, { ...diff, files: usual }));
  const unfolded = diff.files.filter((file) => foldedAs(file) && isOpen(file));
  const alone = useQueries({
    queries: unfolded.map((file) => queries.file(worktreeId, diff, file)),
    combine: contentsOf,
  });

  const openState = files.map((file) => Number(isOpen(file))).join("");
  // biome-ignore lint/correctness/useExhaustiveDependencies: `openState` stands for `isOpen` and `unfolded`
  const rows = useMemo(() => {
    const contents = new Map([
      ...usual.map((file, index) => [file.path, { data: together.data?.[index], error: null }] as const),
      ...unfolded.map((file, index) => [file.path, alone[index]] as const),
    ]);
    return files.flatMap((file) => {
      const { data: versions, error } = contents.get(file.path) ?? {};
      // Half of a new or deleted file's width would be blank.
      const view = {
        file,
        isOpen: isOpen(file),
        isSplit: isSplit && file.kind !== "added" && file.kind !== "deleted",
        versions,
        error,
      };
      const isWanted = (line: string, index: number) =>
        (wanted !== "" && searchable(line).includes(wanted)) ||
        (file.path === target?.path && index === target.line - 1);
      const isHere = ({ path }: { path: string }) => path === file.path;
      return rowsOfFile(view, { places: places.filter(isHere), unproven: unproven.filter(isHere), openGaps, isWanted });
    });
  }, [files, usual, together.data, alone, openState, openGaps, places, unproven, isSplit, wanted, target]);

  const setOpen = (file: ChangedFile, open: boolean) => setToggled(new Map(toggled).set(file.path, open));
  return {
    query: together,
    rows,
    isViewed,
    setOpen,
    openGap: (key: string) => setOpenGaps(new Set(openGaps).add(key)),
    markViewed: (file: ChangedFile, viewed: boolean) => {
      setViewed(file, viewed);
      setOpen(file, !viewed);
    },
  };
}
