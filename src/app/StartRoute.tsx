// A new project's one page of set-up, which ends in its first ticket.
import { useMutation, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { type AgentSpec, commands, type Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { openNetwork } from "@/features/projects/NetworkSection";
import { withLine } from "@/features/projects/shellCommand";
import { TriedCommands, useTryCommands } from "@/features/projects/TriedCommands";
import { LoginFields, noLogin } from "@/features/trackers/LoginFields";
import { AgentFields } from "@/ui/AgentFields";
import { showError } from "@/ui/action";
import { Button, LinkButton } from "@/ui/Button";
import { Checkbox, TextArea, TextField, type Value } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Loaded } from "@/ui/Loaded";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Fields, Page, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { Segmented } from "@/ui/Segmented";
import { useProject } from "./ProjectRoute";

export function StartRoute() {
  const { t } = useTranslation();
  const project = useProject();
  return (
    <Page
      narrow
      title={t("start.title", { name: project.name })}
      description={t("start.description")}
      actions={
        <LinkButton variant="ghost" to={paths.project(project.id)}>
          {t("start.skip")}
        </LinkButton>
      }
    >
      <StartForm project={project} />
    </Page>
  );
}

/** `autoFocus` would scroll the commands out of a small window. */
const focusInPlace = (field: HTMLElement | null) => field?.focus({ preventScroll: true });

function StartForm({ project }: { project: Project }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { id, settings } = project;
  const [picked, setPicked] = useState<AgentSpec>();
  const [setup, setSetup] = useState(settings.commands.setup?.line ?? "");
  const [check, setCheck] = useState(settings.commands.check?.line ?? "");
  const [way, setWay] = useState<"typed" | "watched">("typed");
  const [title, setTitle] = useState("");
  const [body, setBody] = useState("");
  const [login, setLogin] = useState(noLogin);
  const [network, setNetwork] = useState(settings.network ?? openNetwork);
  const agents = useQuery(queries.agents()).data ?? [];
  const isMissing = agents.some(({ command, installed }) => command === settings.agent.command && !installed);
  const standIn = isMissing ? agents.find(({ installed }) => installed) : undefined;
  const agent = picked ?? { ...settings.agent, command: standIn?.command ?? settings.agent.command };
  const chosen = {
    ...settings.commands,
    setup: withLine(settings.commands.setup, setup),
    check: withLine(settings.commands.check, check),
  };
  const save = () => {
    const changed = { ...settings, agent, commands: chosen, network };
    return commands.updateProject(id, { name: null, path: null, base_branch: null, settings: changed });
  };
  const trying = useTryCommands(id);
  const start = useMutation({
    mutationFn: async () => {
      await save();
      if (way === "typed") navigate(paths.ticket(id, (await commands.createTicket(id, title, body)).id));
      else navigate(paths.newTracker(id), { state: { tracker: await commands.connectTracker(login) } });
    },
  });
  return (
    <Form className="flex flex-col gap-5" disabled={start.isPending} onSubmit={start.mutate}>
      <Fields>
        <AgentChoice value={agent} onChange={setPicked} />
      </Fields>
      <Section
        title={t("commands.title")}
        description={t(settings.commands.check ? "start.saved" : "commands.nothingSuggested")}
        actions={
          <Button
            icon={Play}
            busy={trying.isPending}
            disabled={!chosen.check}
            onClick={() => {
              // Commands that were corrected here are saved even if the user then skips the rest.
              save().catch(showError);
              trying.mutate(chosen);
            }}
          >
            {t("commands.try")}
          </Button>
        }
      >
        <Fields>
          <TextField
            mono
            label={t("commands.setup.label")}
            hint={t("commands.setup.hint")}
            value={setup}
            onChange={setSetup}
          />
          <TextField
            mono
            label={t("commands.check.label")}
            hint={t("start.checksHint")}
            value={check}
            onChange={setCheck}
          />
        </Fields>
        <TriedCommands projectId={id} trying={trying} current={chosen} />
        {settings.worktrees_outside && (
          <Notice tone="neutral" title={t("start.outside")}>
            {t("start.outsideHint")}
          </Notice>
        )}
      </Section>
      <Section
        title={t("start.first")}
        actions={
          <Segmented
            label={t("start.first")}
            choices={[
              { value: "typed", label: t("start.typed") },
              { value: "watched", label: t("start.watched") },
            ]}
            value={way}
            onChange={setWay}
          />
        }
      >
        <Fields>
          {way === "watched" ? (
            <>
              <LoginFields value={login} onChange={setLogin} />
              <Checkbox
                label={t("network.limit")}
                hint={t("network.limitHint")}
                value={network.access !== "open"}
                onChange={(isLimited) => setNetwork({ ...network, access: isLimited ? "listed" : "open" })}
              />
            </>
          ) : (
            <>
              <TextField
                ref={focusInPlace}
                required
                spellCheck
                label={t("tickets.title")}
                value={title}
                onChange={setTitle}
              />
              <TextArea
                rows={4}
                label={t("newTicket.body")}
                placeholder={t("newTicket.bodyHint")}
                value={body}
                onChange={setBody}
              />
            </>
          )}
        </Fields>
      </Section>
      <ErrorNotice error={start.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" busy={start.isPending}>
          {t(way === "typed" ? "start.analyse" : "start.choose")}
        </Button>
        {way === "typed" && <p className="text-faint text-xs">{t("start.cost")}</p>}
      </div>
    </Form>
  );
}

function AgentChoice({ value, onChange }: Value<AgentSpec>) {
  const { t } = useTranslation();
  const agents = useQuery(queries.agents());
  const [isOther, setOther] = useState(false);
  const pick = (command: string) => {
    setOther(false);
    // A model or arguments that were typed for another agent would not suit this one.
    onChange({ command, args: [], model: null, timeout_secs: null });
  };
  return (
    <Loaded query={agents}>
      {(known) =>
        known.some(({ installed }) => installed) ? (
          <fieldset className="flex flex-col gap-1">
            <legend className="mb-1.5 font-medium text-muted text-xs">{t("agent.title")}</legend>
            {known
              .filter(({ installed }) => installed)
              .map(({ command, name }) => (
                <label key={command} className="flex items-center gap-2">
                  <input
                    type="radio"
                    name="agent"
                    checked={!isOther && command === value.command}
                    onChange={() => pick(command)}
                  />
                  {name}
                </label>
              ))}
            <label className="flex items-center gap-2">
              <input type="radio" name="agent" checked={isOther} onChange={() => setOther(true)} />
              {t("start.otherAgent")}
            </label>
            {isOther ? (
              <div className="mt-1 pl-6">
                <AgentFields label={t("start.otherAgent")} value={value} onChange={onChange} />
              </div>
            ) : (
              <p className="text-faint text-xs">{t("start.agents")}</p>
            )}
          </fieldset>
        ) : (
          <Notice tone="warn" title={t("start.noAgent")}>
            {t("start.noAgentHint")}
            <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-4 gap-y-1">
              {known.map(({ name, install_command }) => (
                <div key={name} className="contents">
                  <dt>{name}</dt>
                  <dd className="select-all font-mono text-ink text-xs">{install_command}</dd>
                </div>
              ))}
            </dl>
            <Button className="self-start" busy={agents.isFetching} onClick={() => agents.refetch()}>
              {t("start.lookAgain")}
            </Button>
          </Notice>
        )
      }
    </Loaded>
  );
}
