import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Ticket } from "@/api/bindings";
import { FormDialog } from "@/ui/Dialog";
import { ArchitectFields, architectDefaults } from "./ArchitectFields";

export function ArchitectDialog({ ticket, onClose }: { ticket: Ticket; onClose: () => void }) {
  const { t } = useTranslation();
  const [options, setOptions] = useState(architectDefaults);
  const github = ticket.source.kind === "github";
  const hand = useMutation({
    mutationFn: () => commands.handleTicket(ticket.id, { kind: "architect", options }),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("architect.hand")}
      description={t(github ? "architect.onGithub" : "architect.locally")}
      submit={t("architect.submit")}
      state={hand}
      onSubmit={hand.mutate}
      onClose={onClose}
    >
      <ArchitectFields github={github} value={options} onChange={setOptions} />
    </FormDialog>
  );
}
