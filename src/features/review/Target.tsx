import { useQuery } from "@tanstack/react-query";
import { Bot, Check, Hand, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type Branch, commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { ActionButton } from "@/ui/ActionButton";
import { IconButton, Spinner } from "@/ui/Button";
import { focusableIfScrolls } from "@/ui/focus";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Picker } from "@/ui/Picker";
import type { Fix } from "./fix";

type Subject = { fix: Fix; name: string; onResolving: () => void };
type Props = Subject & { branches: Branch[]; onPick: (name: string) => void; onRemove?: () => void };

/** One branch to apply to, with what applying there would do. */
export function Target({ branches, onPick, onRemove, ...subject }: Props) {
  const { t } = useTranslation();
  const { name } = subject;
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex items-center gap-1">
        <Picker
          aria-label={t("apply.branch")}
          placeholder={t("apply.pickBranch")}
          choices={branches.map((branch) => ({
            value: branch.name,
            label: branch.name,
            detail: branch.checked_out_at ? t("apply.checkedOut") : undefined,
          }))}
          selected={name ? [{ value: name, label: name }] : []}
          onPick={({ value }) => onPick(value)}
        />
        {onRemove && <IconButton label={t("apply.removeBranch")} icon={X} onClick={onRemove} />}
      </div>
      {name && <OtherFix {...subject} />}
      {name && <Preview {...subject} />}
    </div>
  );
}

/** Says so when the branch gets another attempt's fix than the one on the screen. */
function OtherFix({ fix, name }: Subject) {
  const { t } = useTranslation();
  const worktreeId = useQuery(queries.applyPreview(fix.attempt, name)).data?.worktree.id;
  const other = fix.ticket.attempts.find(({ id, worktree_id }) => worktree_id === worktreeId && id !== fix.attempt.id);
  if (!other) return null;
  const text = t(other.purpose.kind === "port" ? "apply.usesPort" : "apply.usesOriginal", { number: other.number });
  return <p className="text-muted text-xs">{text}</p>;
}

function Preview({ fix, name, onResolving }: Subject) {
  const { t } = useTranslation();
  const { data: preview, error } = useQuery(queries.applyPreview(fix.attempt, name));
  const resolve = (byAgent: boolean) =>
    commands.resolveConflict((preview ?? fix).worktree.id, name, byAgent).then(onResolving);
  if (error) return <ErrorNotice error={error} />;
  switch (preview?.state) {
    case undefined:
      return (
        <p role="status" className="flex items-center gap-1.5 text-faint text-xs">
          <Spinner />
          {t("apply.previewing")}
        </p>
      );
    case "clean":
      return (
        <p role="status" className="flex items-center gap-1.5 text-good text-xs">
          <Check />
          {t("apply.clean")}
        </p>
      );
    case "already_applied":
      return <Notice tone="neutral" title={t("apply.already", { branch: name })} />;
    case "blocked":
      return <ErrorNotice error={preview.error} />;
    case "conflict":
      return (
        <Notice tone="warn" title={t("conflict.title", { branch: name, count: preview.files.length })}>
          <ul
            aria-label={t("conflict.files")}
            ref={focusableIfScrolls}
            className="mt-1 max-h-28 overflow-y-auto font-mono text-xs"
          >
            {preview.files.map((file) => (
              <li key={file}>{file}</li>
            ))}
          </ul>
          <p className="text-xs">{t("conflict.hint")}</p>
          <div className="flex gap-2 text-ink">
            <ActionButton icon={Bot} run={() => resolve(true)}>
              {t("conflict.byAgent")}
            </ActionButton>
            <ActionButton icon={Hand} run={() => resolve(false)}>
              {t("conflict.byHand")}
            </ActionButton>
          </div>
        </Notice>
      );
  }
}
