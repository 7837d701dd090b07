import { ChevronRight, MessageSquarePlus } from "lucide-react";
import { useTranslation } from "react-i18next";
import { IconButton } from "@/ui/Button";
import { Checkbox, type Value } from "@/ui/Field";
import { LineCounts } from "@/ui/LineCounts";
import { visible } from "@/ui/visible";
import { foldedAs } from "./files";
import type { FileView } from "./rows";

type Props = { view: FileView; viewed: Value<boolean>; onToggle: () => void; onComment?: () => void };

const tag = "whitespace-nowrap rounded bg-hover px-1.5 text-muted text-xs";

export function FileHeader({ view: { file, isOpen }, viewed, onToggle, onComment }: Props) {
  const { t } = useTranslation();
  const { path, old_path, kind, old_mode, new_mode } = file;
  const folded = foldedAs(file);
  return (
    <div className="flex h-full items-center gap-2 bg-canvas pr-1.5 pl-3 shadow-[inset_0_1px_var(--line),inset_0_-1px_var(--line)]">
      <button
        type="button"
        aria-expanded={isOpen}
        className="group flex min-w-0 flex-1 items-center gap-2 self-stretch text-left -outline-offset-2"
        onClick={onToggle}
      >
        <ChevronRight className="text-faint group-aria-expanded:rotate-90" />
        <code title={path} className="truncate font-medium text-xs">
          {visible(old_path ? `${old_path} → ${path}` : path)}
        </code>
        {kind !== "modified" && <span className={tag}>{t(`diff.kind.${kind}`)}</span>}
        {folded && <span className={tag}>{t(`diff.${folded}`)}</span>}
        {old_mode && new_mode && old_mode !== new_mode && (
          <span className="whitespace-nowrap text-warn text-xs">
            {t("diff.mode", { from: old_mode, to: new_mode })}
          </span>
        )}
        <span className="ml-auto pr-2">{!file.binary && <LineCounts {...file} />}</span>
      </button>
      <Checkbox className="mr-1 items-center text-muted text-xs *:mt-0" label={t("diff.viewed")} {...viewed} />
      {onComment && <IconButton label={t("comment.onFile", { path })} icon={MessageSquarePlus} onClick={onComment} />}
    </div>
  );
}
