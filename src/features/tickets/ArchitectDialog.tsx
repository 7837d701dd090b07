import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type TicketWithDiff } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOwnIssue } from "@/api/services";
import { FormDialog } from "@/ui/Dialog";
import { ArchitectFields, architectDefaults, subtaskMode } from "./ArchitectFields";

export function ArchitectDialog({ ticket, onClose }: { ticket: TicketWithDiff; onClose: () => void }) {
  const { t } = useTranslation();
  const [options, setOptions] = useState(architectDefaults);
  const forge = useQuery(queries.project(ticket.project_id)).data?.forge ?? null;
  const target = {
    forge,
    isOwnIssue: isOwnIssue(forge, ticket.source),
    wantsPullRequest: ticket.route.wants_pull_request,
  };
  const hand = useMutation({
    mutationFn: () => commands.handleTicket(ticket.id, { kind: "architect", options }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("architect.hand")}
      description={t(`architect.mode.${subtaskMode(target, options)}`)}
      submit={t("architect.submit")}
      state={hand}
      onSubmit={hand.mutate}
      onClose={onClose}
    >
      <ArchitectFields target={target} value={options} onChange={setOptions} />
    </FormDialog>
  );
}
