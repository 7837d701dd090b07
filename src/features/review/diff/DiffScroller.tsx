// Draws the rows of a diff that are in view, with the name of the file at the top kept in sight.
import { useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, useCallback, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";
import { type FileView, fileKey, type Row } from "./rows";

const HEADER_HEIGHT = 36;

/** The row that the keys act on. Each new object with a `scroll` brings its row into view, at that place. */
export type DiffCursor = { key: string; scroll?: "start" | "center" | "auto" };

type Props = {
  rows: Row[];
  fontSize: number;
  cursor?: DiffCursor;
  header: (view: FileView) => ReactNode;
  body: (row: Row) => ReactNode;
  onPoint: (key: string) => void;
  /** Tells which row the user is at: the cursor's, or the first in view once they have scrolled away from it. */
  onPlace: (row: Row) => void;
};

const current =
  "after:pointer-events-none after:absolute after:inset-0 after:border after:border-accent-ink after:border-l-3";

export function DiffScroller({ rows, fontSize, cursor, header, body, onPoint, onPlace }: Props) {
  const { t } = useTranslation();
  const scroller = useRef<HTMLElement>(null);
  const lineHeight = Math.round((fontSize * 5) / 3);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => `${lineHeight} ${rows[index]?.key}`, [rows, lineHeight]),
    estimateSize: (index) => (rows[index]?.kind === "line" ? lineHeight : HEADER_HEIGHT),
    overscan: 8,
    // The last file can go to the top, like any other.
    paddingEnd:
      rows[0]?.view === rows.at(-1)?.view ? 0 : Math.max((scroller.current?.clientHeight ?? 0) - 3 * HEADER_HEIGHT, 0),
    useFlushSync: false,
  });

  const index = useMemo(() => rows.findIndex(({ key }) => key === cursor?.key), [rows, cursor]);
  const items = virtualizer.getVirtualItems();
  const { startIndex = 0, endIndex = -1 } = virtualizer.range ?? {};
  const isInView = index >= startIndex && index <= endIndex;

  /** The last cursor that was scrolled to, and the last that came into view. */
  const [asked, seen] = [useRef<DiffCursor>(undefined), useRef<DiffCursor>(undefined)];
  useLayoutEffect(() => {
    if (isInView) seen.current = cursor;
    if (!cursor?.scroll || cursor === asked.current || index < 0 || items.length === 0) return;
    asked.current = cursor;
    // The name of the file covers the top of the view.
    const top = (virtualizer.measurementsCache[index]?.start ?? 0) - (rows[index]?.kind === "file" ? 0 : HEADER_HEIGHT);
    if (cursor.scroll === "auto" && top < (virtualizer.scrollOffset ?? 0)) virtualizer.scrollToOffset(top);
    else virtualizer.scrollToIndex(index, { align: cursor.scroll });
  });

  const hasScrolledAway = !isInView && seen.current === cursor;
  const place = (hasScrolledAway ? undefined : rows[index]) ?? rows[startIndex];
  const report = useEffectEvent(onPlace);
  useEffect(() => place && report(place), [place]);

  // Zooming changes the height of every row, so the user's row is brought back.
  const before = useRef({ lineHeight, place, isCursor: false });
  useLayoutEffect(() => {
    const last = before.current;
    if (last.lineHeight !== lineHeight && last.place)
      virtualizer.scrollToIndex(rows.indexOf(last.place), { align: last.isCursor ? "center" : "start" });
    before.current = { lineHeight, place, isCursor: place?.key === cursor?.key };
  });

  const files = new Map<FileView, [VirtualItem, Row][]>();
  for (const item of items) {
    const row = rows[item.index];
    if (row && !files.get(row.view)?.push([item, row])) files.set(row.view, [[item, row]]);
  }
  return (
    <section
      ref={scroller}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
      tabIndex={0}
      data-diff
      aria-label={t("diff.title")}
      className="flex-1 overflow-y-auto outline-none contain-strict [overflow-anchor:none]"
    >
      <div style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
        {[...files].map(([view, members]) => {
          const key = fileKey(view.file.path);
          // A header whose own place has scrolled away takes no room.
          const marginBottom = members[0]?.[1].kind === "file" ? 0 : -HEADER_HEIGHT;
          return (
            <article key={key} aria-label={view.file.path}>
              <div
                aria-current={cursor?.key === key}
                className={clsx("sticky top-0 z-10", cursor?.key === key && current)}
                style={{ height: HEADER_HEIGHT, marginBottom }}
                onPointerDown={() => onPoint(key)}
              >
                {header(view)}
              </div>
              {members.map(
                ([{ index }, row]) =>
                  row.kind !== "file" && (
                    <div
                      key={row.key}
                      ref={virtualizer.measureElement}
                      data-index={index}
                      aria-current={cursor?.key === row.key}
                      className={clsx(
                        "relative",
                        row.kind === "line" && "font-mono",
                        cursor?.key === row.key && current,
                      )}
                      style={row.kind === "line" ? { fontSize, lineHeight: `${lineHeight}px` } : undefined}
                      onPointerDown={() => row.kind === "line" && onPoint(row.key)}
                    >
                      {body(row)}
                    </div>
                  ),
              )}
            </article>
          );
        })}
      </div>
    </section>
  );
}

/** Takes the focus from a field or a button, so that the keys act on the diff again. */
export const focusDiff = () => document.querySelector<HTMLElement>("[data-diff]")?.focus({ preventScroll: true });
