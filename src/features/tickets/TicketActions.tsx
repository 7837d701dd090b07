import { useMutation } from "@tanstack/react-query";
import {
  AlarmClock,
  AlarmClockOff,
  ArrowUpRight,
  ArrowUpToLine,
  Ban,
  Check,
  CircleDot,
  CircleX,
  CopyPlus,
  Download,
  FolderOpen,
  FolderPlus,
  ListPlus,
  Network,
  RefreshCw,
  RotateCcw,
  ScanSearch,
  SkipForward,
  SquarePen,
  SquareTerminal,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import {
  type AgentSpec,
  type AttemptView,
  commands,
  type Project,
  type Ticket,
  type TicketWithDiff,
  type Worktree,
} from "@/api/bindings";
import { isOpen, isSnoozed, offers } from "@/api/ticket";
import { ActionButton } from "@/ui/ActionButton";
import { OptionalAgentFields } from "@/ui/AgentFields";
import { useAction } from "@/ui/action";
import { useCommands } from "@/ui/commands";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Menu, type MenuItem } from "@/ui/Menu";
import { useOpenInLabel } from "@/ui/openIn";
import { RemoveWorktreeDialog } from "@/ui/RemoveWorktreeDialog";
import { SweepDialog } from "@/ui/SweepDialog";
import { saveAs } from "@/ui/save";
import { ArchitectDialog } from "./ArchitectDialog";
import { SnoozeDialog } from "./SnoozeDialog";

type Props = {
  ticket: TicketWithDiff;
  attempt?: AttemptView;
  worktree?: Worktree;
  project: Project;
  /** More items for its menu. */
  more?: (MenuItem | false)[];
};

type DialogName = "architect" | "addAttempt" | "restart" | "discard" | "remove" | "snooze" | "sweep";

export function TicketActions({ ticket, attempt, worktree, project, more = [] }: Props) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<DialogName>();
  const close = () => setDialog(undefined);
  const { mutate: run } = useAction((command: () => Promise<unknown>) => command());
  const onDisk = worktree !== undefined && worktree.status !== "Deleted";
  const cancel = () => commands.cancelTicket(ticket.id);
  const queueFix = () => commands.queueFix(ticket.id);
  const snooze = (until: string | null) => run(() => commands.snoozeTicket(ticket.id, until).then(close));
  const { url } = ticket.content;
  const openIn = useOpenInLabel(ticket.source.kind);
  const items: (MenuItem | false)[] = [
    offers(ticket, "dismiss") && {
      label: t("ticket.dismiss"),
      icon: Check,
      keys: "d",
      onSelect: () => run(() => commands.dismissTicket(ticket.id)),
    },
    offers(ticket, "snooze") &&
      (isSnoozed(ticket)
        ? { label: t("snooze.end"), icon: AlarmClockOff, keys: "h", onSelect: () => snooze(null) }
        : { label: t("snooze.open"), icon: AlarmClock, keys: "h", onSelect: () => setDialog("snooze") }),
    ticket.inbox !== null &&
      !ticket.unread && {
        label: t("tickets.markUnread"),
        icon: CircleDot,
        keys: "u",
        onSelect: () => run(() => commands.markTicketRead(ticket.id, false)),
      },
    onDisk && {
      label: t("worktree.editor"),
      icon: SquarePen,
      keys: "e",
      onSelect: () => run(() => commands.openWorktreeIn(worktree.id, "editor")),
    },
    onDisk && {
      label: t("worktree.terminal"),
      icon: SquareTerminal,
      keys: "Shift+e",
      onSelect: () => run(() => commands.openWorktreeIn(worktree.id, "terminal")),
    },
    url !== null && {
      label: openIn,
      icon: ArrowUpRight,
      keys: "o",
      onSelect: () => run(() => commands.openLink(url)),
    },
    url !== null && {
      label: t("live.refresh"),
      icon: RefreshCw,
      onSelect: () => run(() => commands.refreshTicket(ticket.id).then(() => toast(t("live.refreshed")))),
    },
    onDisk && {
      label: t("worktree.open"),
      icon: FolderOpen,
      onSelect: () => run(() => commands.openWorktreeFolder(worktree.id)),
    },
    attempt?.actions.includes("restore_worktree") === true && {
      label: t("worktree.restore"),
      icon: FolderPlus,
      onSelect: () => run(() => commands.createWorktree(ticket.id)),
    },
    worktree !== undefined &&
      worktree.fix_commit !== null && {
        label: t("worktree.exportPatch"),
        icon: Download,
        onSelect: () => run(() => saveAs(`orchai-${ticket.artifact_id}.patch`, commands.exportPatch(worktree.id))),
      },
    offers(ticket, "sweep") && {
      label: t(ticket.sweep?.finding ? "sweep.again" : "sweep.one"),
      icon: ScanSearch,
      onSelect: () => setDialog("sweep"),
    },
    ...more,
    offers(ticket, "hand_to_architect") && {
      label: t("architect.hand"),
      icon: Network,
      onSelect: () => setDialog("architect"),
    },
    offers(ticket, "skip_subtask") && {
      label: t("plan.skipSubtask"),
      icon: SkipForward,
      onSelect: () => run(() => commands.skipSubtask(ticket.id)),
    },
    offers(ticket, "add_attempt") && {
      label: t("addAttempt.open"),
      icon: CopyPlus,
      onSelect: () => setDialog("addAttempt"),
    },
    offers(ticket, "restart") && {
      label: t("restart.open"),
      icon: RotateCcw,
      onSelect: () => setDialog("restart"),
    },
    attempt?.actions.includes("remove_worktree") === true && {
      label: t("worktree.removeOpen"),
      icon: Trash2,
      onSelect: () => setDialog("remove"),
    },
    offers(ticket, "cancel") && { label: t("ticket.cancel"), icon: CircleX, onSelect: () => run(cancel) },
    offers(ticket, "discard") && {
      label: t("discard.open"),
      icon: Ban,
      danger: true,
      keys: "Shift+d",
      onSelect: () => setDialog("discard"),
    },
  ];
  useCommands(t("report.ticket"), [
    offers(ticket, "queue_fix") && { label: t("sweep.queueFix"), keys: "f", icon: ListPlus, run: () => run(queueFix) },
    ...items.map((item) => item && { ...item, run: item.onSelect }),
  ]);
  return (
    <>
      {offers(ticket, "move_to_front") && (
        <ActionButton icon={ArrowUpToLine} run={() => commands.moveTicketToFront(ticket.id)}>
          {t("ticket.toFront")}
        </ActionButton>
      )}
      {offers(ticket, "cancel") && isOpen(ticket) && (
        <ActionButton icon={CircleX} run={cancel}>
          {t("ticket.cancel")}
        </ActionButton>
      )}
      {offers(ticket, "queue_fix") && (
        <ActionButton
          variant={ticket.actions.suggested.includes("queue_fix") ? "primary" : "plain"}
          icon={ListPlus}
          run={queueFix}
        >
          {t("sweep.queueFix")}
        </ActionButton>
      )}
      <Menu label={t("ticket.moreActions")} items={items} />
      {dialog === "architect" && <ArchitectDialog ticket={ticket} onClose={close} />}
      {(dialog === "restart" || dialog === "addAttempt") && (
        <NewAttemptDialog kind={dialog} ticket={ticket} project={project} onClose={close} />
      )}
      {dialog === "sweep" && <SweepDialog projectId={project.id} tickets={[ticket.id]} onClose={close} />}
      {dialog === "snooze" && <SnoozeDialog onPick={snooze} onClose={close} />}
      {dialog === "discard" && <DiscardDialog ticket={ticket} onClose={close} />}
      {dialog === "remove" && worktree && <RemoveWorktreeDialog worktree={worktree} onClose={close} />}
    </>
  );
}

type NewAttemptProps = { kind: "restart" | "addAttempt"; ticket: Ticket; project: Project; onClose: () => void };

/** Begins an attempt in place of the chosen one, or beside it. */
function NewAttemptDialog({ kind, ticket, project, onClose }: NewAttemptProps) {
  const { t } = useTranslation();
  const [agent, setAgent] = useState<AgentSpec | null>(null);
  const command = kind === "restart" ? commands.restartTicket : commands.addAttempt;
  const begin = useMutation({ mutationFn: () => command(ticket.id, agent), onSuccess: onClose });
  return (
    <FormDialog
      title={t(`${kind}.title`)}
      description={t(`${kind}.description`)}
      submit={t(`${kind}.title`)}
      state={begin}
      onSubmit={begin.mutate}
      onClose={onClose}
    >
      <OptionalAgentFields
        label={t("agent.title")}
        toggle={t("restart.otherAgent")}
        hint={t("restart.otherAgentHint")}
        initial={project.settings.agent}
        value={agent}
        onChange={setAgent}
      />
    </FormDialog>
  );
}

function DiscardDialog({ ticket, onClose }: { ticket: Ticket; onClose: () => void }) {
  const { t } = useTranslation();
  const [reason, setReason] = useState("");
  const discard = useMutation({
    mutationFn: async () => {
      if (ticket.outcome !== "discarded") await commands.discardTicket(ticket.id);
      await commands.explainDiscard(ticket.id, reason);
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog
      danger
      title={t("discard.title")}
      description={t("discard.description")}
      submit={t("discard.submit")}
      state={discard}
      onSubmit={discard.mutate}
      onClose={onClose}
    >
      <TextField label={t("discard.reason")} hint={t("discard.reasonHint")} value={reason} onChange={setReason} />
    </FormDialog>
  );
}
