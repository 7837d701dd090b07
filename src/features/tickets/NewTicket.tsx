import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { type ArchitectOptions, type CandidateSettings, commands } from "@/api/bindings";
import { queries } from "@/api/queries";
import { isOwnIssueAddress } from "@/api/services";
import { Button } from "@/ui/Button";
import { CandidateFields, oneCandidate } from "@/ui/CandidateFields";
import { useCommands } from "@/ui/commands";
import { FormDialog } from "@/ui/Dialog";
import { Checkbox, TextArea, TextField } from "@/ui/Field";
import { paths } from "@/ui/paths";
import { ArchitectFields, architectDefaults, subtaskMode } from "./ArchitectFields";

/** What was typed is stored here rather than in the dialog, so that closing it by mistake loses nothing. */
export function NewTicketButton({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const [open, setOpen] = useState(false);
  const [title, setTitle] = useState("");
  const [body, setBody] = useState("");
  const [options, setOptions] = useState<ArchitectOptions>();
  const [wantsPull, setWantsPull] = useState(false);
  // Null leaves it to the project's setting.
  const [candidates, setCandidates] = useState<CandidateSettings | null>(null);
  const project = useQuery(queries.project(projectId)).data;
  const forge = project?.forge ?? null;
  useCommands(t("nav.tickets"), [{ label: t("newTicket.title"), keys: "c", icon: Plus, run: () => setOpen(true) }]);
  const url = title.trim();
  const isAddress = /^https?:\/\/\S+$/i.test(url) && body.trim() === "";
  const target = { forge, isOwnIssue: isAddress && isOwnIssueAddress(forge, url), wantsPullRequest: false };
  // One choice, whether the ticket is fixed at once or handed to the Architect.
  const pull_request = wantsPull && forge !== null;
  const architect = { ...(options ?? architectDefaults), pull_request };
  const create = useMutation({
    mutationFn: () =>
      commands.queueTicket(
        projectId,
        isAddress ? { kind: "url", url } : { kind: "typed", title, body },
        options
          ? { kind: "architect", options: architect }
          : { kind: "fix", branch: { kind: "default" }, pull_request, candidates },
      ),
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
              rows={8}
              label={t("newTicket.body")}
              placeholder={t("newTicket.bodyHint")}
              value={body}
              onChange={setBody}
            />
          )}
          <Checkbox
            label={t("architect.hand")}
            hint={t(`architect.mode.${subtaskMode(target, architect)}`)}
            value={options !== undefined}
            onChange={(on) => setOptions(on ? architectDefaults : undefined)}
          />
          {options && (
            <div className="pl-6">
              <ArchitectFields
                target={target}
                value={architect}
                onChange={(edited) => {
                  setOptions(edited);
                  setWantsPull(edited.pull_request === true);
                }}
              />
            </div>
          )}
          {!options && (
            <CandidateFields
              projectId={projectId}
              value={candidates ?? project?.settings.candidates ?? oneCandidate}
              onChange={setCandidates}
            />
          )}
          {forge && !options && (
            <Checkbox
              label={t("newTicket.pullRequest")}
              hint={t("newTicket.pullRequestHint", { repository: forge.repository, site: forge.site_url })}
              value={wantsPull}
              onChange={setWantsPull}
            />
          )}
        </FormDialog>
      )}
    </>
  );
}
