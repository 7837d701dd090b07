// Starts the work that runs a ticket's failing test on other commits.
import { useMutation, useQuery } from "@tanstack/react-query";
import { Crosshair, GitBranch } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Ticket, type TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { offers } from "@/api/ticket";
import { Button } from "@/ui/Button";
import { CostForecast } from "@/ui/CostForecast";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import type { MenuItem } from "@/ui/Menu";
import { LinesField } from "@/ui/ParsedField";

/** Returns items for the ticket's menu, and controls: the dialogs, and a button when a search is the likely next step. */
export function useCulpritActions(ticket: TicketWithDiff, onStarted: () => void) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"culprit" | "branches">();
  const props = { ticket, onStarted, onClose: () => setDialog(undefined) };
  const items: (MenuItem | false)[] = [
    offers(ticket, "find_culprit") && {
      label: t("culprit.open"),
      icon: Crosshair,
      keys: "b",
      onSelect: () => setDialog("culprit"),
    },
    offers(ticket, "test_branches") && {
      label: t("branches.open"),
      icon: GitBranch,
      keys: "Shift+b",
      onSelect: () => setDialog("branches"),
    },
  ];
  const controls = (
    <>
      {ticket.actions.suggested.includes("find_culprit") && !ticket.bisect && (
        <Button icon={Crosshair} onClick={() => setDialog("culprit")}>
          {t("culprit.find")}
        </Button>
      )}
      {dialog === "culprit" && <CulpritDialog {...props} />}
      {dialog === "branches" && <BranchesDialog {...props} />}
    </>
  );
  return { items, controls };
}

type Props = { ticket: Ticket; onStarted: () => void; onClose: () => void };

function CulpritDialog({ ticket, onStarted, onClose }: Props) {
  const { t } = useTranslation();
  const [good, setGood] = useState("");
  const start = useMutation({
    mutationFn: () => commands.findCulprit(ticket.id, good.trim() || null).then(onStarted),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("culprit.find")}
      description={t("culprit.description")}
      submit={t("culprit.submit")}
      state={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <TextField mono label={t("culprit.good")} hint={t("culprit.goodHint")} value={good} onChange={setGood} />
      <CostForecast projectId={ticket.project_id} work={{ kind: "bisect", ticket_id: ticket.id }} />
    </FormDialog>
  );
}

function BranchesDialog({ ticket, onStarted, onClose }: Props) {
  const { t } = useTranslation();
  const releases = useQuery(queries.releaseBranches(ticket.project_id));
  const [edited, setEdited] = useState<string[]>();
  const branches = edited ?? releases.data ?? [];
  const start = useMutation({
    mutationFn: () => commands.testBranches(ticket.id, branches).then(onStarted),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("branches.test")}
      description={t("branches.description")}
      submit={t("branches.submit")}
      disabled={branches.length === 0}
      state={start}
      onSubmit={start.mutate}
      onClose={onClose}
    >
      <Loaded query={releases}>
        {(found) => (
          <LinesField
            autoFocus
            rows={5}
            label={t("branches.title")}
            hint={t(found.length > 0 ? "branches.foundHint" : "branches.noneFoundHint")}
            value={branches}
            onChange={setEdited}
          />
        )}
      </Loaded>
      {branches.length > 0 && (
        <CostForecast projectId={ticket.project_id} work={{ kind: "branches", count: branches.length }} />
      )}
    </FormDialog>
  );
}
