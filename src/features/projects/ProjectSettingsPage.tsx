import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { commands, type Project } from "@/api/bindings";
import { queries } from "@/api/queries";
import { AgentFields, OptionalAgentFields } from "@/ui/AgentFields";
import { Button } from "@/ui/Button";
import { oneCandidate } from "@/ui/CandidateFields";
import { useChoiceInAddress } from "@/ui/choice";
import { Disclosure } from "@/ui/Disclosure";
import { useEdits } from "@/ui/edits";
import { Checkbox, TextArea, TextField } from "@/ui/Field";
import { Fields, Page, Section } from "@/ui/Page";
import { PageForm } from "@/ui/PageForm";
import { LinesField, MinutesField, NumberField } from "@/ui/ParsedField";
import { PathField } from "@/ui/PathField";
import { paths } from "@/ui/paths";
import { Tabs } from "@/ui/Tabs";
import { CommandsSection } from "./CommandsSection";
import { DeleteProjectDialog } from "./DeleteProjectDialog";
import { Forge } from "./Forge";
import { NetworkSection, openNetwork } from "./NetworkSection";
import { ProofSections } from "./ProofSections";
import { Sharing } from "./Sharing";
import { WorkersSection } from "./WorkersSection";

const sections = ["commands", "agent", "proof", "sandbox", "workers", "repository", "prompts"] as const;
const roles = ["analyst", "developer", "reviewer", "resolver", "planner", "integrator"] as const;

export function ProjectSettingsPage({ project }: { project: Project }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const client = useQueryClient();
  const [deleting, setDeleting] = useState(false);
  const stored = {
    ...project.settings,
    report_language: project.settings.report_language ?? "",
    exposed: project.settings.exposed ?? [],
    network: project.settings.network ?? openNetwork,
    workers: project.settings.workers ?? [],
    send_copied_files: project.settings.send_copied_files ?? false,
    candidates: project.settings.candidates ?? oneCandidate,
    fallback_agent: project.settings.fallback_agent ?? null,
    challenger: project.settings.challenger ?? null,
    parts_budget_secs: project.settings.parts_budget_secs ?? 0,
    release_branches: project.settings.release_branches ?? [],
    name: project.name,
    path: project.path,
    base_branch: project.base_branch,
  };
  const { value, field, form } = useEdits(stored, async ({ name, path, base_branch, report_language, ...settings }) => {
    const saved = await commands.updateProject(project.id, {
      name,
      path: path === project.path ? null : path,
      base_branch: base_branch === project.base_branch ? null : base_branch,
      settings: { ...settings, report_language: report_language.trim() || null },
    });
    client.setQueryData(queries.project(project.id).queryKey, saved);
  });
  const agents = useQuery(queries.agents()).data;
  const otherAgent = agents?.find(({ command, installed }) => installed && command !== value.agent.command);
  const section = useChoiceInAddress("section", sections);
  const content = {
    commands: (
      <CommandsSection projectId={project.id} {...field("commands")}>
        <NumberField
          label={t("commands.repairRounds")}
          hint={t("commands.repairRoundsHint")}
          {...field("repair_rounds")}
        />
      </CommandsSection>
    ),
    agent: (
      <Section title={t("agent.title")} description={t("agent.description")}>
        <Fields>
          <AgentFields label={t("agent.title")} {...field("agent")} />
          <div className="grid grid-cols-2 gap-3">
            <MinutesField
              label={t("agent.projectTimeout")}
              hint={t("agent.projectTimeoutHint")}
              {...field("timeout_secs")}
            />
            <MinutesField label={t("agent.stall")} hint={t("agent.stallHint")} {...field("stall_secs")} />
          </div>
          <OptionalAgentFields
            label={t("agent.fallback")}
            toggle={t("agent.useFallback")}
            hint={t("agent.fallbackHint")}
            initial={{ command: otherAgent?.command ?? "", args: [], model: null, timeout_secs: null }}
            {...field("fallback_agent")}
          />
          <OptionalAgentFields
            label={t("role.reviewer")}
            toggle={t("agent.reviewer")}
            hint={t("agent.reviewerHint")}
            initial={value.agent}
            {...field("reviewer")}
          />
        </Fields>
      </Section>
    ),
    proof: (
      <ProofSections
        projectId={project.id}
        agent={value.agent}
        candidates={field("candidates")}
        challenger={field("challenger")}
        partsBudget={field("parts_budget_secs")}
      />
    ),
    repository: (
      <Section title={t("project.repository")}>
        <Fields className="grid-cols-3">
          <TextField required label={t("project.name")} {...field("name")} />
          <TextField required mono label={t("project.base")} {...field("base_branch")} />
          <TextField required mono label={t("project.remote")} {...field("remote")} />
          <div className="col-span-3 empty:hidden">
            <Forge projectId={project.id} />
          </div>
          <PathField
            required
            className="col-span-3"
            label={t("project.folder")}
            hint={t("project.folderHint")}
            {...field("path")}
          />
          <LinesField
            className="col-span-3"
            label={t("branches.releases")}
            hint={t("branches.releasesHint")}
            {...field("release_branches")}
          />
          <TextArea
            required
            mono
            rows={5}
            className="col-span-3"
            label={t("project.commitTemplate")}
            hint={t("project.commitTemplateHint")}
            {...field("commit_template")}
          />
          <Checkbox
            className="col-span-3"
            label={t("project.runHooks")}
            hint={t("project.runHooksHint")}
            {...field("run_hooks")}
            value={field("run_hooks").value === true}
          />
          <Checkbox
            className="col-span-3"
            label={t("project.worktreesOutside")}
            hint={t("project.worktreesOutsideHint")}
            {...field("worktrees_outside")}
          />
        </Fields>
      </Section>
    ),
    sandbox: (
      <>
        <Section title={t("sandbox.title")}>
          <Fields>
            <Checkbox label={t("sandbox.use")} hint={t("sandbox.useHint")} {...field("sandbox")} />
            <LinesField
              label={t("sandbox.writable")}
              hint={t("sandbox.writableHint")}
              disabled={!value.sandbox}
              {...field("writable_paths")}
            />
            <LinesField label={t("sandbox.exposed")} hint={t("sandbox.exposedHint")} {...field("exposed")} />
          </Fields>
        </Section>
        <NetworkSection {...field("network")} />
      </>
    ),
    workers: (
      <WorkersSection
        chosen={field("workers")}
        sendsFiles={field("send_copied_files")}
        copiedFiles={value.commands.copy_files}
      />
    ),
    prompts: (
      <Section title={t("prompts.title")} description={t("prompts.description")}>
        <Fields>
          <TextField
            label={t("prompts.language")}
            placeholder={t("prompts.languageDefault")}
            {...field("report_language")}
          />
          {roles.map((role) => (
            <Disclosure key={role} defaultOpen={value.prompts[role] !== ""} summary={t(`role.${role}`)}>
              <TextArea
                className="mt-2 pl-5.5"
                label={t(`prompts.for.${role}`)}
                value={value.prompts[role]}
                onChange={(text) => field("prompts").onChange({ ...value.prompts, [role]: text })}
              />
            </Disclosure>
          ))}
        </Fields>
      </Section>
    ),
  };
  return (
    <Page
      narrow
      title={t("nav.projectSettings")}
      actions={
        <>
          <Sharing projectId={project.id} />
          <Button variant="ghost" icon={Trash2} onClick={() => setDeleting(true)}>
            {t("project.delete")}
          </Button>
        </>
      }
    >
      <PageForm submit={t("common.save")} {...form}>
        <Tabs
          label={t("nav.projectSettings")}
          tabs={sections.map((value) => ({ value, label: t(`project.section.${value}`) }))}
          {...section}
        >
          {content[section.value]}
        </Tabs>
      </PageForm>
      {deleting && (
        <DeleteProjectDialog
          project={project}
          onClose={() => setDeleting(false)}
          onDeleted={() => navigate(paths.inbox)}
        />
      )}
    </Page>
  );
}
