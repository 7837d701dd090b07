import clsx from "clsx";
import { Check, File, FileMinus, FilePlus, FileSymlink, Folder } from "lucide-react";
import { useMemo } from "react";
import { useTranslation } from "react-i18next";
import type { ChangedFile } from "@/api/bindings";
import { visible } from "@/ui/visible";
import { LineCounts } from "./FileChanges";
import { treeRows } from "./files";

const icons = { added: FilePlus, deleted: FileMinus, renamed: FileSymlink, modified: File };
const row = "flex h-6.5 w-full items-center gap-1.5 rounded pr-1.5 text-left text-xs";

type Props = { files: ChangedFile[]; isViewed: (file: ChangedFile) => boolean; onPick: (file: ChangedFile) => void };

export function FileTree({ files, isViewed, onPick }: Props) {
  const { t } = useTranslation();
  const rows = useMemo(() => treeRows(files), [files]);
  return (
    <nav
      aria-label={t("diff.tree")}
      className="max-h-40 shrink-0 overflow-y-auto rounded-lg border p-1 @4xl:sticky @4xl:top-2 @4xl:max-h-[calc(100vh-12rem)] @4xl:w-56 @4xl:self-start"
    >
      <ul>
        {rows.map(({ depth, name, path, file }) => {
          const indent = { paddingLeft: 6 + depth * 12 };
          if (!file)
            return (
              <li key={path} style={indent} className={`${row} text-faint`}>
                <Folder />
                <span className="truncate">{visible(name)}</span>
              </li>
            );
          const Icon = icons[file.kind];
          const viewed = isViewed(file);
          return (
            <li key={path} className="h-6.5 [content-visibility:auto]">
              <button
                type="button"
                title={path}
                style={indent}
                className={`${row} -outline-offset-2 hover:bg-hover`}
                onClick={() => onPick(file)}
              >
                {viewed ? (
                  <Check role="img" aria-label={t("diff.viewed")} className="text-good" />
                ) : (
                  <Icon className="text-faint" />
                )}
                <span className={clsx("flex-1 truncate", viewed && "text-faint")}>{visible(name)}</span>
                {!file.binary && <LineCounts {...file} />}
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
}
