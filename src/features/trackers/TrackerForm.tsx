import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import type { Backlog, Project, TrackerConfig, TrackerRef, TrackerStructure } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useService } from "@/api/services";
import { OptionalAgentFields } from "@/ui/AgentFields";
import { useDebounced } from "@/ui/clock";
import { Disclosure } from "@/ui/Disclosure";
import { useEdits } from "@/ui/edits";
import { Checkbox, Field, SelectField } from "@/ui/Field";
import { Fields, Section } from "@/ui/Page";
import { PageForm } from "@/ui/PageForm";
import { NumberField } from "@/ui/ParsedField";
import { paths } from "@/ui/paths";
import { ServiceLimits } from "@/ui/ServiceLimits";
import { ChoicePicker } from "./ChoicePicker";
import { FilterBuilder } from "./FilterBuilder";
import { completed } from "./filters";
import { BacklogSection, MatchCount } from "./Matches";
import { PullRequestOption } from "./PullRequestOption";

const defaults: TrackerConfig = {
  polling_interval: 10,
  filters: [],
  agent_config: { analyst: null, developer: null },
  options: { priority_field: null, trusted_reporters: [], team: false, applied_status: null, pull_request: false },
};

type Props = {
  project: Project;
  tracker: TrackerRef;
  structure: TrackerStructure;
  /** Absent for a tracker that is being added. */
  stored?: TrackerConfig;
  save: (config: TrackerConfig, backlog: Backlog) => Promise<unknown>;
};

export function TrackerForm({ project, tracker, structure, stored, save }: Props) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const service = useService(tracker.service);
  const trusts = service?.trusts;
  const [chosen, setBacklog] = useState<Backlog>({ queue: "none" });
  const { value, field, form } = useEdits(stored ?? defaults, async (config): Promise<void> => {
    await save(config, backlog);
    navigate(paths.project(project.id));
  });
  const previewed = useDebounced(value.filters);
  const preview = useQuery(queries.trackerPreview(tracker, completed(previewed)));
  const isCounting = previewed !== value.filters || preview.isPlaceholderData;
  const newFilter = JSON.stringify(value.filters) !== JSON.stringify(stored?.filters);
  const matches = (newFilter && preview.data?.matches) || [];
  // Only what the user can see on the screen is queued.
  const matching = new Set(matches.map(({ artifact_id }) => artifact_id));
  const backlog: Backlog =
    chosen.queue === "some"
      ? { queue: "some", artifact_ids: chosen.artifact_ids.filter((id) => matching.has(id)) }
      : { queue: matches.length > 0 ? chosen.queue : "none" };
  const count = backlog.queue === "some" ? backlog.artifact_ids.length : backlog.queue === "all" ? matches.length : 0;
  const submit =
    count > 0 ? t(stored ? "alreadyMatching.saveAndQueue" : "alreadyMatching.addAndQueue", { count }) : undefined;
  const { options, agent_config } = value;
  const guess = structure.fields.find(({ id }) => id === structure.semantics.priority);
  return (
    <PageForm
      submit={submit ?? t(stored ? "common.save" : "tracker.add")}
      {...form}
      creates={!stored}
      disabled={count > 0 && isCounting}
    >
      <Section title={t("filter.title")} description={t("filter.description")}>
        <Fields>
          <FilterBuilder structure={structure} site={tracker.site_url} {...field("filters")} />
          <MatchCount preview={preview} />
        </Fields>
      </Section>

      {matches.length > 0 && <BacklogSection matches={matches} value={backlog} onChange={setBacklog} />}

      <Section title={t("tracker.options")}>
        <Fields className="grid-cols-2">
          <NumberField label={t("tracker.interval")} min={1} max={7 * 24 * 60} {...field("polling_interval")} />
          <SelectField
            label={t("tracker.priorityField")}
            choices={[
              {
                value: "",
                label: guess ? t("tracker.priorityGuess", { label: guess.label }) : t("tracker.noPriority"),
              },
              ...structure.fields.map(({ id, label }) => ({ value: id, label })),
            ]}
            value={options.priority_field ?? ""}
            onChange={(id) => field("options").onChange({ ...options, priority_field: id || null })}
          />
          {trusts === "no_reporters" ? (
            <p className="col-span-2 text-faint text-xs">
              {t("tracker.noReporters", { service: service?.name ?? "" })}
            </p>
          ) : (
            <Field className="col-span-2" label={t("tracker.trusted")} hint={t("tracker.trustedHint")}>
              {(ids) => (
                <ChoicePicker
                  {...ids}
                  multiple
                  choices={[]}
                  usersOf={tracker.site_url}
                  placeholder={trusts ? t(`tracker.trusts.${trusts}`) : ""}
                  value={options.trusted_reporters}
                  onChange={(trusted_reporters) => field("options").onChange({ ...options, trusted_reporters })}
                />
              )}
            </Field>
          )}
        </Fields>
      </Section>

      <Section title={t("tracker.pullRequests")}>
        <Fields>
          <PullRequestOption
            project={project}
            value={options.pull_request === true}
            onChange={(pull_request) => field("options").onChange({ ...options, pull_request })}
          />
        </Fields>
      </Section>

      <Section title={t("team.title")}>
        <Fields>
          <Checkbox
            label={t("team.use")}
            hint={t("team.useHint")}
            value={options.team}
            onChange={(team) => field("options").onChange({ ...options, team })}
          />
          {structure.statuses.length > 0 && (
            <SelectField
              className="max-w-96"
              label={t("team.appliedStatus")}
              choices={[
                { value: "", label: t("team.keepStatus") },
                ...structure.statuses.map(({ id, label }) => ({ value: id, label })),
              ]}
              value={options.applied_status?.id ?? ""}
              onChange={(chosen) =>
                field("options").onChange({
                  ...options,
                  applied_status: structure.statuses.find(({ id }) => id === chosen) ?? null,
                })
              }
            />
          )}
        </Fields>
      </Section>

      {service && <ServiceLimits service={service} />}

      <Disclosure
        defaultOpen={Boolean(agent_config.analyst ?? agent_config.developer)}
        summary={<span className="font-semibold">{t("tracker.agents")}</span>}
      >
        <Fields className="mt-2">
          {(["analyst", "developer"] as const).map((role) => (
            <OptionalAgentFields
              key={role}
              label={t(`role.${role}`)}
              toggle={t(`tracker.own.${role}`)}
              hint={t("tracker.ownHint", { command: project.settings.agent.command })}
              initial={project.settings.agent}
              value={agent_config[role]}
              onChange={(agent) => field("agent_config").onChange({ ...agent_config, [role]: agent })}
            />
          ))}
        </Fields>
      </Disclosure>
    </PageForm>
  );
}
