// The comments in a diff: those that were sent, those of the draft, and the one that is being written.

import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { CommentThread } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useStable } from "@/ui/stable";
import { DraftComment } from "../DraftComment";
import { type Place, placeKey, placeOf, useDraft } from "../draft";
import type { Fix } from "../fix";
import { SentComment } from "../SentComment";
import { focusDiff } from "./DiffScroller";
import type { Row, Side } from "./rows";

const NO_THREADS: CommentThread[] = [];

/** `sides` are the sides of the diff whose line numbers are those of the fix. */
export function useComments(fix: Fix, sides: readonly Side[]) {
  const threads = useQuery(queries.comments(fix.attempt)).data ?? NO_THREADS;
  const draft = useDraft(fix.attempt.id);
  const [editing, setEditing] = useState<Place>();
  const [rangeStart, setRangeStart] = useState<Place>();
  const all =
    sides.length === 0
      ? []
      : [...(editing ? [editing] : []), ...draft.comments, ...threads.map(({ comment }) => comment)];
  const shown = all.map(placeOf).filter(({ old_side }) => !old_side || sides.includes("old"));
  // The rows are built again when the places change, and not for each letter that is typed.
  const json = JSON.stringify(
    shown.filter((place, index) => shown.findIndex((other) => placeKey(other) === placeKey(place)) === index),
  );
  const places = useMemo(() => JSON.parse(json) as Place[], [json]);

  /** With `extendsRange`, the comment covers every line from the one that was picked before. */
  const startComment = useStable((row: Row, side: Side, extendsRange: boolean) => {
    const picked = rangeStart ?? editing;
    const here = placeAt(row, side);
    const place = extendsRange && picked ? spanning(picked, here) : here;
    const written = picked && draft.comments.find((comment) => placeKey(comment) === placeKey(picked));
    if (extendsRange && written && place !== here) draft.moveComment(written, place);
    setEditing(
      place.start_line
        ? place
        : placeOf(draft.comments.find((comment) => placeKey(comment) === placeKey(place)) ?? place),
    );
    setRangeStart(undefined);
  });

  const ranges = [...(rangeStart ? [rangeStart] : []), ...places.filter(({ start_line }) => start_line)];
  const rangeSideOf = (row: Row): Side | undefined =>
    (["new", "old"] as const).find((side) => {
      const { path, line, old_side } = placeAt(row, side);
      return ranges.some(
        (range) =>
          range.path === path &&
          range.old_side === old_side &&
          line &&
          range.line &&
          line <= range.line &&
          line >= (range.start_line ?? range.line),
      );
    });

  const commentsAt = (place: Place) => {
    const isHere = (other: Parameters<typeof placeKey>[0]) => placeKey(other) === placeKey(place);
    const body = draft.comments.find(isHere)?.body ?? "";
    const isEditing = editing !== undefined && isHere(editing);
    const setIsEditing = (on: boolean) => {
      setEditing(on ? place : undefined);
      if (!on) focusDiff();
    };
    return (
      <div key={placeKey(place)} className="flex max-w-180 flex-col gap-2 p-2">
        {threads
          .filter(({ comment }) => isHere(comment))
          .map((thread) => (
            <SentComment
              key={thread.number}
              attemptId={fix.attempt.id}
              thread={thread}
              onReply={fix.canComment ? () => setEditing(place) : undefined}
            />
          ))}
        {(isEditing || body) && (
          <DraftComment
            place={place}
            editing={{ value: isEditing, onChange: setIsEditing }}
            value={body}
            onChange={(text) => draft.setComment(place, text)}
          />
        )}
      </div>
    );
  };
  const toggleRangeStart = (row: Row, side: Side) => setRangeStart(rangeStart ? undefined : placeAt(row, side));
  return { places, commentsAt, rangeSideOf, startComment, toggleRangeStart, hasRangeStart: rangeStart !== undefined };
}

/** A row that is no line stands for its whole file. */
function placeAt(row: Row, side: Side): Place {
  const index = row.kind === "line" ? row[side] : undefined;
  return {
    path: row.view.file.path,
    line: index === undefined ? null : index + 1,
    old_side: index !== undefined && side === "old",
  };
}

/** A range is in one file and on one side. Otherwise it is just `to`. */
function spanning(from: Place, to: Place): Place {
  if (from.path !== to.path || from.old_side !== to.old_side || !from.line || !to.line || from.line === to.line)
    return to;
  return { ...to, start_line: Math.min(from.start_line ?? from.line, to.line), line: Math.max(from.line, to.line) };
}
