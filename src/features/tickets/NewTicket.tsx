import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { commands } from "@/api/bindings";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { TextArea, TextField } from "@/ui/Field";
import { paths } from "@/ui/paths";

/** What was typed is held here rather than in the dialog, so that closing it by mistake loses nothing. */
export function NewTicketButton({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const [title, setTitle] = useState("");
  const [body, setBody] = useState("");
  const isAddress = /^https?:\/\/\S+$/i.test(title.trim()) && body.trim() === "";
  const create = useMutation({
    mutationFn: () =>
      isAddress ? commands.queueTicketUrl(projectId, title.trim()) : commands.createTicket(projectId, title, body),
    onSuccess: ({ id }) => navigate(paths.ticket(projectId, id)),
  });
  return (
    <>
      <Button variant="primary" icon={Plus} onClick={() => setOpen(true)}>
        {t("newTicket.title")}
      </Button>
      {open && (
        <FormDialog
          title={t("newTicket.title")}
          submit={t(isAddress ? "newTicket.fetch" : "newTicket.submit")}
          state={create}
          onSubmit={create.mutate}
          onClose={() => setOpen(false)}
        >
          <TextField
            required
            spellCheck
            label={t("tickets.title")}
            hint={t("newTicket.titleHint")}
            value={title}
            onChange={setTitle}
          />
          {!isAddress && (
            <TextArea
              rows={9}
              label={t("newTicket.body")}
              placeholder={t("newTicket.bodyHint")}
              value={body}
              onChange={setBody}
            />
          )}
        </FormDialog>
      )}
    </>
  );
}
