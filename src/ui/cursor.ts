import { useEffect } from "react";
import { useRemembered } from "./remembered";

export type Cursor = { id: string; index: number };

export const cursorKey = (list: string) => `cursor:${list}`;

type Rows = {
  /** Those that are loaded. The first has the index `offset`. */
  ids: string[];
  offset: number;
  count: number;
  /** They are about to be replaced, so their order must not be remembered. */
  isOutdated?: boolean;
};

/** A list's current row. It follows its row when the order changes, and keeps its index when that row goes. */
export function useCursor(list: string, { ids, offset, count, isOutdated }: Rows): [number, (index: number) => void] {
  const [cursor, setCursor] = useRemembered<Cursor>(cursorKey(list));
  const found = ids.indexOf(cursor?.id ?? "");
  const index = found >= 0 ? offset + found : Math.max(Math.min(cursor?.index ?? 0, count - 1), 0);
  const id = ids[index - offset];
  useEffect(() => {
    // Until the user moves it, it stays on the first row, whichever that is.
    if (cursor && id && !isOutdated && (id !== cursor.id || index !== cursor.index)) setCursor({ id, index });
  });
  return [index, (to) => setCursor({ id: ids[to - offset] ?? "", index: to })];
}
