import { useQuery } from "@tanstack/react-query";
import { GitBranch, Package } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import type { KeptWorktree } from "@/api/bindings";
import { queries } from "@/api/queries";
import { formatBytes } from "@/i18n/format";
import { Button } from "@/ui/Button";
import { Card, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Time } from "@/ui/Time";
import { shownTitle } from "@/ui/visible";

/** Measuring a worktree reads its whole folder, so a long list is measured as the user asks for it. */
const PAGE = 5;

/** A project that installs nothing still keeps a few empty folders, which are not worth a row. */
const SMALLEST_SETUPS_SHOWN = 100_000;

export function WorktreeList({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(PAGE);
  const worktrees = useQuery(queries.worktrees(projectId)).data ?? [];
  const setupBytes = useQuery(queries.keptSetupsSize(projectId)).data ?? 0;
  const hasSetups = setupBytes >= SMALLEST_SETUPS_SHOWN;
  if (worktrees.length === 0 && !hasSetups) return null;
  return (
    <Section
      title={t("worktree.title")}
      actions={
        worktrees.length > shown && (
          <Button variant="ghost" onClick={() => setShown(shown + PAGE)}>
            {t("common.showMore")}
          </Button>
        )
      }
    >
      <Card>
        <ul className="divide-y">
          {worktrees.slice(0, shown).map((worktree) => (
            <Row key={worktree.id} projectId={projectId} worktree={worktree} />
          ))}
          {hasSetups && <KeptSetups bytes={setupBytes} />}
        </ul>
      </Card>
    </Section>
  );
}

function KeptSetups({ bytes }: { bytes: number }) {
  const { t } = useTranslation();
  return (
    <li className="flex h-9 items-center gap-2.5 px-3">
      <Package className="text-faint" />
      <span className="whitespace-nowrap font-medium">{t("worktree.setups")}</span>
      <span className="flex-1 truncate text-faint">{t("worktree.setupsHint")}</span>
      <span className="mr-22.5 text-muted text-xs tabular-nums">{formatBytes(bytes)}</span>
    </li>
  );
}

function Row({ projectId, worktree }: { projectId: string; worktree: KeptWorktree }) {
  const { t } = useTranslation();
  const state = useQuery(queries.worktreeSize(worktree.id));
  const size = state.data === null ? t("worktree.missing") : state.data !== undefined && formatBytes(state.data);
  return (
    <li>
      <Link
        to={paths.subject({ project_id: projectId, ticket_id: worktree.ticket_id })}
        className="flex h-9 items-center gap-2.5 px-3 -outline-offset-2 hover:bg-hover"
      >
        <GitBranch className="text-faint" />
        <span className="font-medium">{worktree.branch_name}</span>
        <span className="flex-1 truncate text-faint">{shownTitle(worktree.title ?? "")}</span>
        {worktree.applied_to.length > 0 && (
          <span className="max-w-60 truncate text-good text-xs">
            {t("apply.applied", { branch: worktree.applied_to.join(", ") })}
          </span>
        )}
        <span className="text-muted text-xs tabular-nums">{state.error ? t("usage.unknown") : size}</span>
        <Time at={worktree.created_at} className="w-20 text-right text-faint text-xs" />
      </Link>
    </li>
  );
}
