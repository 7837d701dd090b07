import clsx from "clsx";
import { MessageSquarePlus } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile, Diff } from "@/api/bindings";
import { IconButton } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Checkbox } from "@/ui/Field";
import { useNear } from "@/ui/near";
import { visible } from "@/ui/visible";
import type { LineNotes } from "./DiffTable";
import { type Place, placeKey } from "./draft";
import { FileContents } from "./FileContents";
import { changedLines, foldedAs, useViewed } from "./files";
import type { Fix } from "./fix";
import { useThreads } from "./Thread";

const LINE_HEIGHT = 20;

type Props = { fix: Fix; diff: Diff; file: ChangedFile; split: boolean; eager: boolean };

export function FileChanges({ fix, diff, file, split, eager }: Props) {
  const { t } = useTranslation();
  const { path, old_path, kind, old_mode, new_mode } = file;
  const [editing, setEditing] = useState<Place>();
  const { isViewed, setViewed } = useViewed(fix.worktree.id);
  const folded = foldedAs(file);
  const [open, setOpen] = useState(!folded && !isViewed(file));
  const article = useRef<HTMLElement>(null);
  const isNear = useNear(article, eager);
  const markViewed = (viewed: boolean) => {
    setViewed(file, viewed);
    setOpen(!viewed);
  };
  const edit = (place?: Place) => {
    setEditing(place);
    // The form that had the focus is going.
    if (!place) article.current?.querySelector<HTMLElement>("[data-row]")?.focus({ preventScroll: true });
  };
  const { threadAt, places } = useThreads(fix, path, editing, edit);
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
    <article ref={article} aria-label={path} className="scroll-mt-2 overflow-clip rounded-lg border">
      <Disclosure
        control={{ open, onOpenChange: setOpen }}
        headerClassName={clsx("h-9 bg-sunken pr-1 pl-3 shadow-[0_1px_var(--line)]", isNear && "sticky top-0 z-10")}
        summary={
          <>
            <code className="truncate font-medium text-xs">{visible(old_path ? `${old_path} → ${path}` : path)}</code>
            {kind !== "modified" && (
              <span className="rounded bg-hover px-1.5 text-muted text-xs">{t(`diff.kind.${kind}`)}</span>
            )}
            {folded && <span className="rounded bg-hover px-1.5 text-muted text-xs">{t(`diff.${folded}`)}</span>}
            {old_mode && new_mode && old_mode !== new_mode && (
              <span className="whitespace-nowrap text-warn text-xs">
                {t("diff.mode", { from: old_mode, to: new_mode })}
              </span>
            )}
            <span className="ml-auto pr-2">{!file.binary && <LineCounts {...file} />}</span>
          </>
        }
        aside={
          isNear && (
            <>
              <Checkbox
                className="mr-1 items-center text-muted text-xs *:mt-0"
                label={t("diff.viewed")}
                value={isViewed(file)}
                onChange={markViewed}
              />
              {fix.canComment && (
                <IconButton
                  data-comment
                  label={t("comment.onFile", { path })}
                  icon={MessageSquarePlus}
                  onClick={() => setEditing(wholeFile)}
                />
              )}
            </>
          )
        }
      >
        {isNear ? (
          <FileContents worktreeId={fix.worktree.id} diff={diff} file={file} split={split} notes={notes} />
        ) : (
          <div style={{ height: LINE_HEIGHT * (Math.min(changedLines(file), 600) + 8) }} />
        )}
      </Disclosure>
      {places.some((place) => placeKey(place) === placeKey(wholeFile)) && (
        <div className="border-t">{threadAt(wholeFile)}</div>
      )}
    </article>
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
