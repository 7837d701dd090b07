import { GitMerge, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate } from "react-router";
import type { UnpushedFix } from "@/api/bindings";
import { reference, shortCommit } from "@/api/ticket";
import { Button } from "@/ui/Button";
import { useCursor } from "@/ui/cursor";
import { Empty } from "@/ui/Loaded";
import { paths } from "@/ui/paths";
import { Time } from "@/ui/Time";
import { useUndo } from "@/ui/undo";
import { TableHead, TableRow, VirtualTable } from "@/ui/VirtualTable";
import { shownTitle } from "@/ui/visible";

/** The applied fixes that are on no remote branch yet. */
export function Unpushed({ fixes }: { fixes: UnpushedFix[] }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { undo, isPending, dialog } = useUndo();
  const ids = fixes.map(({ application }) => application.id);
  const [cursor, setCursor] = useCursor("unpushed", { ids, offset: 0, count: ids.length });
  if (fixes.length === 0) return <Empty icon={GitMerge} title={t("inbox.emptyTab")} text={t("unpushed.emptyHint")} />;
  const head = (
    <TableHead>
      <th className="w-22 pl-6">{t("tickets.order.newest")}</th>
      <th>{t("tickets.title")}</th>
      <th className="w-40">{t("apply.branch")}</th>
      <th className="w-20">{t("unpushed.commit")}</th>
      <th className="w-24">{t("tickets.order.last_processed")}</th>
      <td className="w-38" />
    </TableHead>
  );
  const row = (index: number) => {
    const fix = fixes[index];
    if (!fix) return null;
    const { ticket, application } = fix;
    const address = paths.ticket(ticket.project_id, ticket.id);
    const together = fixes.filter(
      (other) => application.batch_id && other.application.batch_id === application.batch_id,
    );
    return (
      <TableRow
        key={application.id}
        isCurrent={index === cursor}
        onOpen={() => navigate(address)}
        onFocus={() => setCursor(index)}
      >
        <td className="truncate pl-6 text-faint text-xs tabular-nums">{reference(ticket)}</td>
        <td className="truncate pr-3">
          <Link data-row to={address} className="outline-none">
            {shownTitle(ticket.title)}
          </Link>
        </td>
        <td className="truncate pr-2 font-mono text-xs">{application.branch}</td>
        <td className="font-mono text-muted text-xs">{shortCommit(application.new_commit)}</td>
        <td className="whitespace-nowrap text-faint text-xs">
          <Time at={application.applied_at} />
        </td>
        <td className="pr-3">
          {(together[0] ?? fix) === fix && (
            <Button
              variant="ghost"
              className="float-right"
              icon={Undo2}
              disabled={isPending}
              onClick={() => undo({ application, wholeBatch: together.length > 1 })}
            >
              {together.length > 1 ? t("unpushed.undoAll", { count: together.length }) : t("apply.undo")}
            </Button>
          )}
        </td>
      </TableRow>
    );
  };
  return (
    <>
      <p className="border-b px-6 py-3 text-muted">{t("unpushed.hint")}</p>
      <VirtualTable
        list="unpushed"
        label={t("inbox.tab.unpushed")}
        count={fixes.length}
        cursor={{ value: cursor, onChange: setCursor }}
        head={head}
        row={row}
      />
      {dialog}
    </>
  );
}
