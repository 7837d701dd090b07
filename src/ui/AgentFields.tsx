import { useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { useTranslation } from "react-i18next";
import type { AgentSpec } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Checkbox, TextField, type Value } from "./Field";
import { inMinutes, OptionalNumberField, WordsField } from "./ParsedField";

/** An agent's command, arguments, model and timeout. */
export function AgentFields({ label, value, onChange }: Value<AgentSpec> & { label: string }) {
  const { t } = useTranslation();
  const listId = useId();
  const installed = useQuery(queries.agents()).data?.flatMap(({ command, installed }) => (installed ? [command] : []));
  return (
    <fieldset aria-label={label} className="grid min-w-0 grid-cols-[1fr_1fr_8rem] gap-3">
      <TextField
        mono
        required
        label={t("agent.command")}
        list={listId}
        value={value.command}
        onChange={(command) => onChange({ ...value, command })}
      />
      <datalist id={listId}>
        {installed?.map((command) => (
          <option key={command} value={command} />
        ))}
      </datalist>
      <TextField
        label={t("agent.model")}
        placeholder={t("agent.defaultModel")}
        value={value.model ?? ""}
        onChange={(model) => onChange({ ...value, model: model.trim() || null })}
      />
      <OptionalNumberField
        label={t("agent.timeout")}
        placeholder={t("agent.defaultTimeout")}
        {...inMinutes}
        value={value.timeout_secs}
        onChange={(timeout_secs) => onChange({ ...value, timeout_secs })}
      />
      <WordsField
        className="col-span-3"
        label={t("agent.arguments")}
        hint={installed && (installed.length ? t("agent.found", { names: installed }) : t("agent.noneFound"))}
        value={value.args}
        onChange={(args) => onChange({ ...value, args })}
      />
    </fieldset>
  );
}

type OptionalProps = Value<AgentSpec | null> & {
  label: string;
  /** The checkbox that turns the agent on. */
  toggle: string;
  hint: string;
  initial: AgentSpec;
};

export function OptionalAgentFields({ label, toggle, hint, initial, value, onChange }: OptionalProps) {
  return (
    <div className="flex flex-col gap-3">
      <Checkbox label={toggle} hint={hint} value={value !== null} onChange={(on) => onChange(on ? initial : null)} />
      {value && (
        <div className="pl-6">
          <AgentFields label={label} value={value} onChange={onChange} />
        </div>
      )}
    </div>
  );
}
