import { useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { useId } from "react";
import { useTranslation } from "react-i18next";
import type { AgentSpec, KnownAgent } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button, IconButton } from "./Button";
import { Checkbox, TextField, type Value } from "./Field";
import { inMinutes, OptionalNumberField, WordsField } from "./ParsedField";

/** An agent's command, arguments, model and timeout. */
export function AgentFields({ label, value, onChange }: Value<AgentSpec> & { label: string }) {
  const { t } = useTranslation();
  const listId = useId();
  const known = useQuery(queries.agents()).data;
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
        {/* Those that are missing here are listed too, because a worker may have them. */}
        {known?.map(({ command, name }) => (
          <option key={command} value={command} label={name} />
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
        hint={known && <KnownAgents known={known} chosen={value.command} />}
        value={value.args}
        onChange={(args) => onChange({ ...value, args })}
      />
    </fieldset>
  );
}

/** Says which agents this machine has, how to install the chosen one if it is missing, and how to name an ACP agent. */
function KnownAgents({ known, chosen }: { known: KnownAgent[]; chosen: string }) {
  const { t } = useTranslation();
  const found = known.filter(({ installed }) => installed).map(({ command }) => command);
  const presets = known.map(({ command }) => command).filter((command) => command.startsWith("acp:"));
  const missing = known.find(({ command, installed }) => command === chosen.trim() && !installed);
  return (
    <>
      {found.length > 0 ? t("agent.found", { names: found }) : t("agent.noneFound")}{" "}
      {presets.length > 0 && t("agent.acpHint", { names: presets })}{" "}
      {missing && (
        <span className="block text-warn wrap-anywhere">
          {t("agent.missing", { name: missing.name, command: missing.install_command })}
        </span>
      )}
    </>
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

type ListProps = Value<AgentSpec[]> & { label: string; hint: string; initial: AgentSpec };

/** Any number of agents. Each that is added starts as `initial`. */
export function AgentListFields({ label, hint, initial, value, onChange }: ListProps) {
  const { t } = useTranslation();
  return (
    <fieldset aria-label={label} className="flex min-w-0 flex-col gap-2">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1 text-xs">
          <p className="font-medium text-muted">{label}</p>
          <p className="text-faint">{hint}</p>
        </div>
        <Button icon={Plus} onClick={() => onChange([...value, initial])}>
          {t("agent.add")}
        </Button>
      </div>
      {value.map((agent, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an agent has no id, and keeps its place while it is edited
        <div key={index} className="grid grid-cols-[1fr_auto] gap-1 rounded-lg border py-2 pr-1 pl-3">
          <AgentFields
            label={t("agent.numbered", { number: index + 1 })}
            value={agent}
            onChange={(edited) => onChange(value.with(index, edited))}
          />
          <IconButton
            label={t("agent.remove", { number: index + 1 })}
            icon={X}
            onClick={() => onChange(value.toSpliced(index, 1))}
          />
        </div>
      ))}
    </fieldset>
  );
}
