import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Check, File, FileMinus, FilePlus, FileSymlink, Folder, MessageSquare, ShieldAlert } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile } from "@/api/bindings";
import { LineCounts } from "@/ui/LineCounts";
import { visible } from "@/ui/visible";
import { treeRows } from "./files";

const icons = { added: FilePlus, deleted: FileMinus, renamed: FileSymlink, modified: File };
const row = "flex size-full items-center gap-1.5 rounded pr-1.5 text-left text-xs";
const HEIGHT = 26;

type Props = {
  files: ChangedFile[];
  /** The path of the file that the diff is at. */
  current?: string;
  isViewed: (file: ChangedFile) => boolean;
  hasComments: (file: ChangedFile) => boolean;
  hasUnproven: (file: ChangedFile) => boolean;
  onPick: (path: string) => void;
};

export function FileTree({ files, current, isViewed, hasComments, hasUnproven, onPick }: Props) {
  const { t } = useTranslation();
  const rows = useMemo(() => treeRows(files), [files]);
  const scroller = useRef<HTMLElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => HEIGHT,
    overscan: 10,
    useFlushSync: false,
  });
  const currentIndex = rows.findIndex(({ path }) => path === current);
  useEffect(() => {
    if (currentIndex >= 0) virtualizer.scrollToIndex(currentIndex);
  }, [virtualizer, currentIndex]);
  const items = virtualizer.getVirtualItems();
  return (
    <nav ref={scroller} aria-label={t("diff.tree")} className="flex-1 overflow-y-auto px-1.5 contain-strict">
      <ul style={{ height: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
        {items
          .flatMap(({ index }) => rows[index] ?? [])
          .map(({ depth, name, path, file }) => {
            const indent = { paddingLeft: 6 + depth * 12 };
            if (!file) {
              return (
                <li key={path} style={{ ...indent, height: HEIGHT }} className={`${row} text-faint`}>
                  <Folder />
                  <span className="truncate">{visible(name)}</span>
                </li>
              );
            }
            const Icon = icons[file.kind];
            return (
              <li key={path} style={{ height: HEIGHT }}>
                <button
                  type="button"
                  title={path}
                  aria-current={path === current}
                  style={indent}
                  className={clsx(
                    row,
                    "-outline-offset-2",
                    path === current ? "bg-accent/10 font-medium" : "hover:bg-hover",
                  )}
                  onClick={() => onPick(path)}
                >
                  {isViewed(file) ? (
                    <Check role="img" aria-label={t("diff.viewed")} className="text-good" />
                  ) : (
                    <Icon className="text-faint" />
                  )}
                  <span className={clsx("flex-1 truncate", isViewed(file) && "text-muted")}>{visible(name)}</span>
                  {hasUnproven(file) && <ShieldAlert role="img" aria-label={t("parts.inFile")} className="text-warn" />}
                  {hasComments(file) && (
                    <MessageSquare role="img" aria-label={t("diff.hasComments")} className="text-accent-ink" />
                  )}
                  {!file.binary && <LineCounts {...file} />}
                </button>
              </li>
            );
          })}
      </ul>
    </nav>
  );
}
