import clsx from "clsx";
import { Plus } from "lucide-react";
import { memo, useState } from "react";
import { useTranslation } from "react-i18next";
import { foundMarks, segments, syntaxMarks, wordMarks } from "./marks";
import { type LineRow, type Row, type Side, textOf } from "./rows";

/** More characters than this in one line are slow to lay out, so they are shown on request. */
const LONGEST_LINE = 3000;

const looks = {
  old: { sign: "−", line: "bg-(--removed)/10", gutter: "bg-(--removed)/8", word: "bg-(--removed)/24" },
  new: { sign: "+", line: "bg-(--added)/11", gutter: "bg-(--added)/9", word: "bg-(--added)/26" },
};

type Props = {
  row: Row & LineRow;
  /** What the user is looking for, without case or accents. */
  wanted: string;
  /** The side on which the line is part of a range that has a comment. */
  rangeSide?: Side;
  /** The sides that take comments. */
  sides: readonly Side[];
  /** With `extendsRange`, the comment covers the lines from the previous one that was picked. */
  onComment: (row: Row, side: Side, extendsRange: boolean) => void;
};

export const Line = memo((props: Props) => {
  const { row } = props;
  if (!row.view.isSplit)
    return <Half {...props} side={row.new === undefined ? "old" : "new"} numbers={[row.old, row.new]} />;
  return (
    <div className="grid grid-cols-2 divide-x">
      <Half {...props} side="old" numbers={[row.old]} />
      <Half {...props} side="new" numbers={[row.new]} />
    </div>
  );
});

function Half({
  row,
  side,
  numbers,
  wanted,
  rangeSide,
  sides,
  onComment,
}: Props & { side: Side; numbers: (number | undefined)[] }) {
  const { t } = useTranslation();
  const [isWhole, setWhole] = useState(false);
  const { file, versions } = row.view;
  const index = row[side];
  if (index === undefined || !versions) return <div className="bg-sunken" />;
  const text = textOf(versions);
  const line = text[side][index] ?? "";
  const shown = isWhole ? line : line.slice(0, LONGEST_LINE);
  const otherSide = side === "old" ? "new" : "old";
  const other = row.isChanged ? text[otherSide][row.pair ?? row[otherSide] ?? -1] : undefined;
  const look = row.isChanged ? looks[side] : undefined;
  const marks = [
    ...(line.length > LONGEST_LINE ? [] : (syntaxMarks(file.path, text[side])[index] ?? [])),
    ...(other === undefined ? [] : wordMarks(line, other, looks[side].word)),
    ...foundMarks(shown, wanted, "bg-(--found) text-black"),
  ];
  const digits = String(Math.max(text.old.length, text.new.length, 100)).length;
  return (
    <div className={clsx("group/line flex min-w-0", look?.line)}>
      <span
        className={clsx(
          "relative flex shrink-0 select-none gap-[1ch] px-[1ch] text-right",
          rangeSide === side ? "bg-accent text-white" : ["text-muted", look?.gutter],
          row.isUnproven && "shadow-[inset_3px_0_var(--warn)]",
        )}
      >
        {numbers.map((number, column) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: the columns never move
          <span key={column} style={{ width: `${digits}ch` }}>
            {number !== undefined && number + 1}
          </span>
        ))}
        {sides.includes(side) && (
          <button
            type="button"
            tabIndex={-1}
            aria-label={t(side === "old" ? "comment.onOldLine" : "comment.onLine", { line: index + 1 })}
            title={t("comment.rangeHint")}
            onClick={({ shiftKey }) => onComment(row, side, shiftKey)}
            className="absolute top-0 -right-4 grid size-5 place-items-center rounded bg-accent text-white opacity-0 group-hover/line:opacity-100"
          >
            <Plus />
          </button>
        )}
      </span>
      <span className="w-[2.5ch] shrink-0 select-none text-center text-muted">{look?.sign}</span>
      <code className="min-w-0 flex-1 whitespace-pre-wrap pr-2 wrap-anywhere [tab-size:4]">
        {segments(shown, marks).map(({ start, text, className }) => (
          <span key={start} className={className}>
            {text}
          </span>
        ))}
        {shown !== line && (
          <button type="button" className="ml-2 font-sans text-accent-ink underline" onClick={() => setWhole(true)}>
            {t("diff.restOfLine", { count: line.length - shown.length })}
          </button>
        )}
      </code>
    </div>
  );
}
