import { Plus } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import DiffViewer, { DiffMethod, LineNumberPrefix } from "react-diff-viewer-continued";
import { createPortal } from "react-dom";
import { useTranslation } from "react-i18next";
import { diffStyles, syntaxColors } from "./diffLook";
import type { Place } from "./draft";

/** The comments of one file, and how to add one. */
export type LineNotes = {
  path: string;
  places: Place[];
  at: (place: Place) => ReactNode;
  canAdd: (place: Place) => boolean;
  add: (place: Place) => void;
};

/** Colouring runs on the window's own thread, so a larger file goes without. */
const LONGEST_COLOURED = 200_000;

/** Starting a worker takes longer than comparing a change of fewer lines than this. */
const LINES_FOR_A_WORKER = 300;

/** A longer change scrolls in a box of its own, where only the lines in view are drawn. */
const MOST_DRAWN_LINES = 1500;

type Props = { before: string; after: string; lines: number; offset: number; split: boolean; notes: LineNotes };

export function DiffTable({ before, after, lines, offset, split, notes }: Props) {
  const { t } = useTranslation();
  // Read once: the viewer would not work its folds out again for a comment added later, on a line that is in view
  // anyway.
  const [commented] = useState(() => notes.places.map(({ line, old_side }) => `${old_side ? "L" : "R"}-${line}`));
  return (
    <div className="pt-px">
      <DiffViewer
        oldValue={before}
        newValue={after}
        splitView={split}
        hideSummary
        disableWorker={lines < LINES_FOR_A_WORKER && before.length + after.length < LONGEST_COLOURED}
        linesOffset={offset}
        infiniteLoading={lines > MOST_DRAWN_LINES ? { pageSize: 100, containerHeight: "60vh" } : undefined}
        compareMethod={DiffMethod.WORDS_WITH_SPACE}
        alwaysShowLines={commented}
        highlightLanguage={
          before.length + after.length > LONGEST_COLOURED ? undefined : notes.path.split(/[./]/).at(-1)
        }
        highlightTheme={syntaxColors}
        styles={diffStyles}
        codeFoldMessageRenderer={(count) => <span ref={plainRow}>{t("diff.unfold", { count })}</span>}
        renderGutter={({ type, prefix, lineNumber, additionalLineNumber }) => {
          const place = (line: number | undefined, old_side: boolean) =>
            line ? [{ path: notes.path, line, old_side }] : [];
          // In a unified diff, an unchanged line has a number on both sides. The new one comes first.
          const places = [
            ...place(additionalLineNumber, false),
            ...place(lineNumber, prefix === LineNumberPrefix.LEFT),
          ];
          return (
            <Gutter
              changed={Boolean(type)}
              places={places}
              notes={notes}
              indent={split && prefix === LineNumberPrefix.RIGHT}
              split={split}
            />
          );
        }}
      />
    </div>
  );
}

/** The viewer makes a fold's row a button around its real button, which keys and screen readers then meet twice. */
function plainRow(label: HTMLElement | null) {
  for (const name of ["role", "tabindex"]) label?.closest("tr")?.removeAttribute(name);
}

type GutterProps = { places: Place[]; notes: LineNotes; split: boolean; indent: boolean; changed: boolean };

function Gutter({ places, notes, split, indent, changed }: GutterProps) {
  const { t } = useTranslation();
  const [own] = places;
  const threads = places.flatMap((place) => {
    const thread = notes.at(place);
    return thread ? [<div key={String(place.old_side)}>{thread}</div>] : [];
  });
  return (
    <td className="relative p-0">
      {own?.line && notes.canAdd(own) && (
        <button
          type="button"
          data-changed={changed || undefined}
          aria-label={t(own.old_side ? "comment.onOldLine" : "comment.onLine", { line: own.line })}
          onClick={() => notes.add(own)}
          className="add-comment scroll-my-16 absolute top-0 -left-2 grid size-5 place-items-center rounded bg-accent text-white"
        >
          <Plus />
        </button>
      )}
      {threads.length > 0 && (
        <RowBelow>
          <td colSpan={split ? 8 : 5} className="bg-sunken p-0">
            <div className={indent ? "ml-[50%]" : undefined}>{threads}</div>
          </td>
        </RowBelow>
      )}
    </td>
  );
}

/** The viewer lets us add a cell to a line but no row under it, so the cell puts one there itself. */
function RowBelow({ children }: { children: ReactNode }) {
  const anchor = useRef<HTMLSpanElement>(null);
  const [row, setRow] = useState<HTMLTableRowElement>();
  useLayoutEffect(() => {
    const added = document.createElement("tr");
    anchor.current?.closest("tr")?.after(added);
    setRow(added);
    return () => added.remove();
  }, []);
  return <span ref={anchor}>{row && createPortal(children, row)}</span>;
}
