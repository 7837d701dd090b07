// The review that the user is writing. It is kept on disk as it is typed, until it has been sent.
import type { LineComment } from "@/api/bindings";
import { useStored } from "@/ui/stored";

/** Where a comment is. A null line is the whole file, and a range goes from `start_line` to `line`. */
export type Place = { path: string; line: number | null; start_line?: number; old_side: boolean };

type Draft = { body: string; comments: (Place & { body: string })[] };

const empty: Draft = { body: "", comments: [] };

export const placeKey = ({ path, line, old_side }: Omit<LineComment, "body">) =>
  `${old_side ? "L" : "R"}-${line ?? 0}-${path}`;

export const placeOf = ({ path, line = null, start_line, old_side = false }: Omit<LineComment, "body">): Place => ({
  path,
  line,
  start_line: start_line ?? undefined,
  old_side,
});

export function useDraft(attemptId: string) {
  const [stored, store] = useStored<Draft>(`review:${attemptId}`);
  const draft = stored ?? empty;
  const update = (next: Draft) => store(next.body === "" && next.comments.length === 0 ? null : next);
  return {
    ...draft,
    setBody: (body: string) => update({ ...draft, body }),
    /** A place holds one comment. An empty text removes it. */
    setComment: (place: Place, body: string) => {
      const index = draft.comments.findIndex((comment) => placeKey(comment) === placeKey(place));
      const written = body === "" ? [] : [{ ...place, body }];
      update({
        ...draft,
        comments: index < 0 ? [...draft.comments, ...written] : draft.comments.toSpliced(index, 1, ...written),
      });
    },
    /** Another comment that is already at `to` is kept, at the start of this one. */
    moveComment: (comment: Place & { body: string }, to: Place) => {
      const joins = (other: Place) => other !== comment && placeKey(other) === placeKey(to);
      const body = [...draft.comments.filter(joins), comment].map(({ body }) => body).join("\n\n");
      update({
        ...draft,
        comments: [...draft.comments.filter((other) => other !== comment && !joins(other)), { ...to, body }],
      });
    },
    clear: () => store(null),
  };
}
