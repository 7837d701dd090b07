// A diff with its file tree, its search and its keys.
import { ShieldAlert, UnfoldVertical } from "lucide-react";
import { type ReactNode, useDeferredValue, useEffect, useEffectEvent, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Diff } from "@/api/bindings";
import { fold } from "@/ui/fold";
import { LineCounts } from "@/ui/LineCounts";
import { Loaded, Loading } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { type Fix, unprovenParts } from "../fix";
import { useComments } from "./comments";
import { type Target, useDiffCursor, useFound, useTarget } from "./cursor";
import { DiffScroller, focusDiff } from "./DiffScroller";
import { FileHeader } from "./FileHeader";
import { FormOfText, Pictures } from "./FileNotes";
import { FileTree } from "./FileTree";
import { useDiffKeys } from "./keys";
import { Line } from "./Line";
import { searchable } from "./marks";
import { type FileView, fileKey, type Row, type Side } from "./rows";
import { FindField, LookButtons, useDiffLook } from "./Toolbar";
import { useRows } from "./useRows";

const NO_SIDE: Side[] = [];

type Props = {
  fix: Fix;
  worktreeId: string;
  diff: Diff;
  /** The sides whose line numbers are those of the fix, so that they can show comments. */
  sides: readonly Side[];
  /** It stays mounted behind another tab, and then takes no key. */
  isActive: boolean;
  /** The controls that choose which diff is shown. */
  scope: ReactNode;
};

export function DiffView({ fix, worktreeId, diff, sides, isActive, scope }: Props) {
  const { t } = useTranslation();
  const { isSplit, fontSize } = useDiffLook();
  const [nameFilter, setNameFilter] = useState("");
  const files = useMemo(
    () =>
      diff.files.filter(({ path }) =>
        fold(nameFilter)
          .split(" ")
          .every((word) => fold(path).includes(word)),
      ),
    [diff, nameFilter],
  );
  const [search, setSearch] = useState("");
  const wanted = searchable(useDeferredValue(search).normalize());
  const target = useTarget();
  const comments = useComments(fix, sides);
  // The lines of a part are those of the fix, which a subtask's diff doesn't show.
  const unproven = useMemo(() => (sides.includes("new") ? unprovenParts(fix.evidence) : []), [sides, fix.evidence]);
  const { query, rows, isViewed, markViewed, setOpen, openGap } = useRows({
    worktreeId,
    diff,
    files,
    places: comments.places,
    unproven,
    isSplit,
    wanted,
    target,
  });
  const commentSides = fix.canComment ? sides : NO_SIDE;

  const cursor = useDiffCursor(diff, rows);
  const follow = useEffectEvent(({ path, line }: Target) => {
    setNameFilter("");
    cursor.goToLine(path, line);
  });
  useEffect(() => {
    if (target && query.isSuccess) follow(target);
  }, [target, query.isSuccess]);
  const found = useFound(rows, wanted, cursor);

  const commentOnFile = ({ file }: FileView) => {
    const header = rows.find(({ key }) => key === fileKey(file.path));
    if (header) comments.startComment(header, "new", false);
    cursor.goToFile(file.path);
  };
  const canComment = commentSides.length > 0;
  useDiffKeys(isActive, cursor, {
    activate: (row, side) => {
      if (row.kind === "file") setOpen(row.view.file, !row.view.isOpen);
      if (row.kind === "gap") openGap(row.key);
      if (row.kind === "line" && commentSides.includes(side)) comments.startComment(row, side, comments.hasRangeStart);
    },
    hasUnproven: unproven.length > 0,
    toggleViewed: ({ file }) => markViewed(file, !isViewed(file)),
    comments: canComment ? { onFile: commentOnFile, toggleRangeStart: comments.toggleRangeStart } : undefined,
  });

  const header = (view: FileView) => (
    <FileHeader
      view={view}
      viewed={{
        value: isViewed(view.file),
        onChange: (viewed) => {
          markViewed(view.file, viewed);
          cursor.goToFile(view.file.path, "auto");
        },
      }}
      onToggle={() => {
        setOpen(view.file, !view.isOpen);
        cursor.goToFile(view.file.path, "auto");
      }}
      onComment={canComment ? () => commentOnFile(view) : undefined}
    />
  );
  const body = (row: Row) => {
    const { versions, error } = row.view;
    switch (row.kind) {
      case "line":
        return (
          <Line
            row={row}
            wanted={wanted}
            rangeSide={comments.rangeSideOf(row)}
            sides={commentSides}
            onComment={comments.startComment}
          />
        );
      case "gap":
        return (
          <button
            type="button"
            className="flex h-6 w-full items-center gap-2 bg-sunken px-3 text-faint text-xs -outline-offset-2 hover:text-ink"
            onClick={() => openGap(row.key)}
          >
            <UnfoldVertical />
            {t("diff.unfold", { count: row.count })}
          </button>
        );
      case "unproven":
        return (
          <p className="flex h-6 items-center gap-2 border-warn border-l-3 bg-warn/10 px-2.25 font-medium text-xs">
            <ShieldAlert className="text-warn" />
            {t(row.isWholeFile ? "parts.withoutFile" : "parts.without")}
          </p>
        );
      case "comments":
        return <div className="border-y bg-sunken">{row.places.map(comments.commentsAt)}</div>;
      case "note":
        return <p className="px-3 py-2 text-faint">{t(`diff.${row.note}`)}</p>;
      case "facts":
        return versions && <FormOfText versions={versions} />;
      case "pictures":
        return versions && <Pictures versions={versions} />;
      default:
        return error ? <ErrorNotice error={error} /> : <Loading />;
    }
  };
  const total = (side: "additions" | "deletions") => diff.files.reduce((sum, file) => sum + file[side], 0);
  return (
    <div className="flex h-full">
      {diff.files.length > 1 && (
        <div className="flex w-1/5 min-w-44 flex-col border-r">
          <div className="flex h-10 items-center px-2">
            <input
              aria-label={t("diff.filter")}
              placeholder={t("diff.filter")}
              className="control min-h-7 py-0.5 text-xs"
              spellCheck={false}
              value={nameFilter}
              onChange={({ target }) => setNameFilter(target.value)}
              onKeyDown={({ key }) => ["Enter", "Escape"].includes(key) && focusDiff()}
            />
          </div>
          <FileTree
            files={files}
            current={cursor.path}
            isViewed={isViewed}
            hasComments={({ path }) => comments.places.some((place) => place.path === path)}
            hasUnproven={({ path }) => unproven.some((part) => part.path === path)}
            onPick={(path) => {
              cursor.goToFile(path);
              focusDiff();
            }}
          />
          <p className="truncate border-t px-3 py-1.5 text-faint text-xs">
            {t("diff.viewedCount", { done: diff.files.filter(isViewed).length, total: diff.files.length })}
          </p>
        </div>
      )}
      <div className="flex min-w-0 flex-1 flex-col">
        <div className="flex h-10 shrink-0 items-center gap-2.5 pr-1.5 pl-3">
          {scope}
          <LineCounts additions={total("additions")} deletions={total("deletions")} />
          <FindField value={search} onChange={setSearch} isActive={isActive} {...found} />
          <LookButtons isActive={isActive} />
        </div>
        <Loaded query={query}>
          {() =>
            rows.length === 0 ? (
              <p role="status" className="border-t p-6 text-center text-muted">
                {t(nameFilter ? "diff.noFile" : "diff.nothing")}
              </p>
            ) : (
              <DiffScroller
                rows={rows}
                fontSize={fontSize}
                cursor={cursor.value}
                header={header}
                body={body}
                onPoint={cursor.point}
                onPlace={cursor.notePlace}
              />
            )
          }
        </Loaded>
      </div>
    </div>
  );
}
