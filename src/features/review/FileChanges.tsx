import { useQuery } from "@tanstack/react-query";
import { MessageSquarePlus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile, Diff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { IconButton } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Loaded, Loading } from "@/ui/Loaded";
import type { LineNotes } from "./DiffTable";
import { type Place, placeKey } from "./draft";
import type { Fix } from "./fix";
import { useThreads } from "./Thread";

// The viewer is a large part of the interface's code, and only this screen needs it.
const DiffTable = lazy(() => import("./DiffTable"));

type Props = { fix: Fix; diff: Diff; file: ChangedFile; split: boolean; defaultOpen: boolean };

export function FileChanges({ fix, diff, file, split, defaultOpen }: Props) {
  const { t } = useTranslation();
  const { path, old_path, kind, old_mode, new_mode } = file;
  const [editing, setEditing] = useState<Place>();
  const { threadAt, places } = useThreads(fix, path, editing, setEditing);
  const wholeFile = { path, line: null, old_side: false };
  // A comment on the old side means a line of the fork, which a diff since the last review doesn't show.
  const shows = (place: Place) => !place.old_side || diff.from === fix.worktree.fork_commit;
  const notes: LineNotes = {
    path,
    places: places.filter(shows),
    at: (place) => (shows(place) ? threadAt(place) : null),
    canAdd: (place) => fix.canComment && shows(place),
    add: setEditing,
  };
  return (
    <article aria-label={path} className="overflow-clip rounded-lg border">
      <Disclosure
        defaultOpen={defaultOpen}
        headerClassName="sticky top-0 z-10 h-9 bg-sunken pr-1 pl-3 shadow-[0_1px_var(--line)]"
        summary={
          <>
            <code className="truncate font-medium text-xs">{old_path ? `${old_path} → ${path}` : path}</code>
            {kind !== "modified" && (
              <span className="rounded bg-hover px-1.5 text-muted text-xs">{t(`diff.kind.${kind}`)}</span>
            )}
            {old_mode && new_mode && old_mode !== new_mode && (
              <span className="whitespace-nowrap text-warn text-xs">
                {t("diff.mode", { from: old_mode, to: new_mode })}
              </span>
            )}
            <span className="ml-auto pr-2">{!file.binary && <LineCounts {...file} />}</span>
          </>
        }
        aside={
          fix.canComment && (
            <IconButton
              label={t("comment.onFile", { path })}
              icon={MessageSquarePlus}
              onClick={() => setEditing(wholeFile)}
            />
          )
        }
      >
        <Contents worktreeId={fix.worktree.id} diff={diff} file={file} split={split} notes={notes} />
      </Disclosure>
      {places.some((place) => placeKey(place) === placeKey(wholeFile)) && (
        <div className="border-t">{threadAt(wholeFile)}</div>
      )}
    </article>
  );
}

type ContentsProps = Pick<Props, "diff" | "file" | "split"> & { worktreeId: string; notes: LineNotes };

function Contents({ worktreeId, diff, file, split, notes }: ContentsProps) {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(queries.file(worktreeId, diff, file))}>
      {({ old, new: now, binary, too_large }) => {
        const unshown = binary ? "binary" : too_large ? "tooLarge" : (old ?? "") === (now ?? "") ? "sameContent" : null;
        if (unshown) return <p className="px-3 py-3 text-faint">{t(`diff.${unshown}`)}</p>;
        return (
          <Suspense fallback={<Loading />}>
            {/* Half of a new or deleted file's width would be blank. */}
            <DiffTable
              before={old ?? ""}
              after={now ?? ""}
              split={split && old !== null && now !== null}
              notes={notes}
            />
          </Suspense>
        );
      }}
    </Loaded>
  );
}

export function LineCounts({ additions, deletions }: Pick<ChangedFile, "additions" | "deletions">) {
  return (
    <span className="flex gap-1.5 font-mono text-xs">
      <span className="text-good">+{additions}</span>
      <span className="text-bad">−{deletions}</span>
    </span>
  );
}
