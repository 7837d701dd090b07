// A table of any length, of which only the rows in view are drawn. The keys move a cursor through it.
import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { useCommands } from "./commands";
import type { Value } from "./Field";
import { recall, remember } from "./remembered";

export const ROW_HEIGHT = 36;
const HEAD_HEIGHT = 32;
/** What a page has above its list, at the least. */
const ABOVE_HEIGHT = 140;
/** Room under the last row, for the bar that floats there while rows are selected. */
const FOOT_HEIGHT = 64;

type Props = {
  /** Names the list. Each name has its own scroll position. */
  list: string;
  label: string;
  count: number;
  cursor: Value<number>;
  /** A `TableHead`. */
  head: ReactNode;
  /** Returns nothing for a row that is not loaded yet. */
  row: (index: number) => ReactNode;
  onFirstInView?: (index: number) => void;
};

export function VirtualTable({ list, label, count, cursor, head, row, onFirstInView }: Props) {
  const { t } = useTranslation();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 2,
    paddingStart: HEAD_HEIGHT,
    scrollPaddingStart: HEAD_HEIGHT,
    paddingEnd: FOOT_HEIGHT,
    scrollPaddingEnd: FOOT_HEIGHT,
    initialOffset: () => recall<number>(`scroll:${list}`) ?? 0,
    // With a guess at its size, the first frame already has rows.
    initialRect: { width: 0, height: window.innerHeight - ABOVE_HEIGHT },
    useFlushSync: false,
  });
  const restore = useEffectEvent((list: string) => {
    const top = recall<number>(`scroll:${list}`) ?? 0;
    const lowest = HEAD_HEIGHT + (cursor.value + 1) * ROW_HEIGHT - (scroller.current?.clientHeight ?? 0);
    scroller.current?.scrollTo({ top: Math.min(Math.max(top, lowest), cursor.value * ROW_HEIGHT) });
  });
  useLayoutEffect(() => restore(list), [list]);

  const items = virtualizer.getVirtualItems();
  const first = items[0]?.index;
  const report = useEffectEvent((index: number) => onFirstInView?.(index));
  useEffect(() => {
    if (first !== undefined) report(first);
  }, [first]);

  // The row that a key moved to may be drawn only later.
  const wantsFocus = useRef(false);
  useLayoutEffect(() => {
    if (wantsFocus.current) wantsFocus.current = !focusCurrentRow();
  });
  const moveTo = (wanted: number) => {
    const index = Math.min(Math.max(wanted, 0), count - 1);
    wantsFocus.current = index !== cursor.value || !focusCurrentRow();
    cursor.onChange(index);
    virtualizer.scrollToIndex(index);
  };
  useCommands(label, [
    { label: t("keys.nextRow"), keys: ["j", "ArrowDown"], keysOnly: true, run: () => moveTo(cursor.value + 1) },
    { label: t("keys.previousRow"), keys: ["k", "ArrowUp"], keysOnly: true, run: () => moveTo(cursor.value - 1) },
  ]);
  return (
    <div
      ref={scroller}
      className="@container min-w-0 flex-1 overflow-y-auto contain-strict [overflow-anchor:none]"
      onScroll={({ currentTarget }) => remember(`scroll:${list}`, currentTarget.scrollTop)}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        <table aria-label={label} aria-rowcount={count + 1} className="w-full table-fixed">
          {head}
          <tbody>
            <Blank height={(first ?? 0) * ROW_HEIGHT} />
            {items.map(({ index }) => row(index) ?? <Blank key={index} height={ROW_HEIGHT} />)}
          </tbody>
        </table>
      </div>
    </div>
  );
}

/** Takes the room of rows that are not drawn. */
function Blank({ height }: { height: number }) {
  return (
    <tr style={{ height }}>
      <td className="p-0" />
    </tr>
  );
}

/** Returns whether the current row is drawn, and so could take the focus. */
export function focusCurrentRow(): boolean {
  const target = document.querySelector<HTMLElement>("main tr[aria-current=true] [data-row]");
  target?.focus({ preventScroll: true });
  return target !== null;
}

export function TableHead({ children }: { children: ReactNode }) {
  return (
    <thead className="sticky top-0 z-10 text-faint text-xs">
      <tr className="text-left *:h-8 *:truncate *:bg-sunken *:font-medium *:shadow-[inset_0_-1px_var(--line)]">
        {children}
      </tr>
    </thead>
  );
}

type RowProps = ComponentProps<"tr"> & { isCurrent?: boolean; onOpen: () => void };

/** A click anywhere opens it. For the keys, it has a link or a button with the attribute `data-row`. */
export function TableRow({ isCurrent, onOpen, ...rest }: RowProps) {
  return (
    <tr
      aria-current={isCurrent}
      className={clsx(
        "group cursor-default *:h-9 *:shadow-[inset_0_-1px_var(--line)]",
        "has-[[data-row]:focus-visible]:bg-accent/12",
        isCurrent
          ? "bg-accent/8 *:first:shadow-[inset_3px_0_var(--accent-ink),inset_0_-1px_var(--line)]"
          : "hover:bg-hover",
      )}
      onClick={({ target }) => target instanceof Element && !target.closest("a, button, input") && onOpen()}
      {...rest}
    />
  );
}
