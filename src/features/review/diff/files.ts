// What the review screen makes of a diff's files.
import type { ChangedFile } from "@/api/bindings";
import { useStored } from "@/ui/stored";
import { visible } from "@/ui/visible";

const MOST_OPEN_LINES = 600;
const GENERATED =
  /(^|\/)((package-lock|npm-shrinkwrap|packages\.lock)\.json|pnpm-lock\.yaml|go\.sum|(dist|vendor|generated)\/.*)$|\.(lock|min\.(js|css)|map|snap|pb\.go)$/;

const changedLines = ({ additions, deletions }: ChangedFile) => additions + deletions;

/** Why the file stays folded until it is asked for. */
export function foldedAs(file: ChangedFile) {
  return GENERATED.test(file.path) ? "generated" : changedLines(file) > MOST_OPEN_LINES ? "large" : undefined;
}

/**
 * Remembers which files are marked as viewed. A mark is for the content that was viewed, so a file loses it when a
 * later round changes it.
 */
export function useViewed(worktreeId: string) {
  const [marks, store] = useStored<Record<string, string>>(`viewed:${worktreeId}`);
  return {
    isViewed: ({ path, blob }: ChangedFile) => marks?.[path] === blob,
    setViewed: ({ path, blob }: ChangedFile, viewed: boolean) => store({ ...marks, [path]: viewed ? blob : "" }),
  };
}

type TreeRow = { depth: number; name: string; path: string; file?: ChangedFile };

/** Folders and their files, in the diff's order. A folder that contains only another shares its row. */
export function treeRows(files: ChangedFile[], prefix = "", depth = 0): TreeRow[] {
  const folderOf = ({ path }: ChangedFile, within: string) => path.slice(0, path.indexOf("/", within.length) + 1);
  const groups = new Map<string | ChangedFile, ChangedFile[]>();
  for (const file of files) {
    const key = folderOf(file, prefix) || file;
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  return [...groups].flatMap(([key, members]): TreeRow[] => {
    if (typeof key !== "string") return [{ depth, name: key.path.slice(prefix.length), path: key.path, file: key }];
    const deepest = (path: string): string => {
      const [only, ...others] = new Set(members.map((file) => folderOf(file, path)));
      return only && others.length === 0 ? deepest(only) : path;
    };
    const path = deepest(key);
    return [{ depth, name: path.slice(prefix.length, -1), path }, ...treeRows(members, path, depth + 1)];
  });
}

export function lineEndings(text: string | null) {
  const [crlf, lf] = [text?.includes("\r\n"), text !== null && /(?<!\r)\n/.test(text)];
  return crlf ? (lf ? "mixed" : "CRLF") : lf ? "LF" : undefined;
}

/**
 * Carriage returns are hidden while both sides agree on them, and otherwise shown, since they are part of the change.
 */
export function comparable(before: string | null, after: string | null): [string, string] {
  const kinds = new Set([before, after].map(lineEndings));
  const sign = kinds.has("mixed") || (kinds.has("LF") && kinds.has("CRLF")) ? "␍" : "";
  const shown = (text: string | null) => visible(text?.replaceAll("\r\n", `${sign}\n`) ?? "");
  return [shown(before), shown(after)];
}
