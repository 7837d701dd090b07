// The settings that get a ticket several candidate fixes, and a harder proof.
import { useTranslation } from "react-i18next";
import type { AgentSpec, CandidateSettings } from "@/api/bindings";
import { AgentListFields, OptionalAgentFields } from "@/ui/AgentFields";
import { CandidateFields } from "@/ui/CandidateFields";
import type { Value } from "@/ui/Field";
import { Fields, Section } from "@/ui/Page";
import { NumberField } from "@/ui/ParsedField";

type Props = {
  projectId: string;
  /** The project's agent, which each added agent starts as. */
  agent: AgentSpec;
  candidates: Value<CandidateSettings>;
  challenger: Value<AgentSpec | null>;
  partsBudget: Value<number>;
};

export function ProofSections({ projectId, agent, candidates, challenger, partsBudget }: Props) {
  const { t } = useTranslation();
  const { value, onChange } = candidates;
  return (
    <>
      <Section title={t("candidates.title")} description={t("candidates.description")}>
        <Fields>
          <CandidateFields projectId={projectId} {...candidates} />
          <AgentListFields
            label={t("candidates.agents")}
            hint={t("candidates.agentsHint")}
            initial={agent}
            value={value.agents}
            onChange={(agents) => onChange({ ...value, agents })}
          />
        </Fields>
      </Section>
      <Section title={t("challenge.settings")}>
        <Fields>
          <OptionalAgentFields
            label={t("role.challenger")}
            toggle={t("challenge.use")}
            hint={t("challenge.useHint")}
            initial={agent}
            {...challenger}
          />
          <NumberField max={24 * 60 * 60} label={t("parts.budget")} hint={t("parts.budgetHint")} {...partsBudget} />
        </Fields>
      </Section>
    </>
  );
}
