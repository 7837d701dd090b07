// biome-ignore-all lint/suspicious/noArrayIndexKey: conditions have no id, and their rows hold no state of their own
import { Plus, X } from "lucide-react";
import { Fragment } from "react";
import { useTranslation } from "react-i18next";
import type { Filter, FilterGroup, TrackerStructure } from "@/api/bindings";
import { Button, IconButton } from "@/ui/Button";
import { Select, type Value } from "@/ui/Field";
import { ChoicePicker } from "./ChoicePicker";
import { conditionOn, isTyped, operators, takesSeveral, withCondition, withOperator } from "./filters";

type Context = { structure: TrackerStructure; site: string };

export function FilterBuilder({ value: groups, onChange, ...context }: Context & Value<FilterGroup[]>) {
  const { t } = useTranslation();
  const { fields, semantics } = context.structure;
  // The status comes first, then the assignee: they are what most filters are about.
  const used = groups.flatMap(({ conditions }) => conditions.map(({ field }) => field));
  const likely = [semantics.status, semantics.assignee].find((id) => id !== null && !used.includes(id));
  const next = fields.find(({ id }) => id === likely) ?? fields[0];
  if (!next) return <p className="text-muted">{t("filter.noFields")}</p>;
  return (
    <div className="flex flex-col gap-1.5">
      {groups.length === 0 && <p className="text-muted">{t("filter.none")}</p>}
      {groups.map(({ conditions }, group) => (
        <Fragment key={group}>
          {group > 0 && <p className="pl-3 font-semibold text-accent-ink text-xs uppercase">{t("filter.and")}</p>}
          <fieldset
            aria-label={t("filter.group", { number: group + 1 })}
            className="flex min-w-0 flex-col gap-1.5 rounded-lg border bg-sunken p-2"
          >
            {conditions.map((condition, index) => (
              <Condition
                key={index}
                index={index}
                filter={condition}
                onChange={(edited) => onChange(withCondition(groups, group, index, edited))}
                {...context}
              />
            ))}
            <Button
              variant="ghost"
              icon={Plus}
              className="ml-12 self-start text-xs"
              onClick={() => onChange(groups.with(group, { conditions: [...conditions, conditionOn(next)] }))}
            >
              {t("filter.addOr")}
            </Button>
          </fieldset>
        </Fragment>
      ))}
      <Button
        icon={Plus}
        className="mt-1 self-start"
        onClick={() => onChange([...groups, { conditions: [conditionOn(next)] }])}
      >
        {t(groups.length === 0 ? "filter.add" : "filter.addAnd")}
      </Button>
    </div>
  );
}

type ConditionProps = Context & { index: number; filter: Filter; onChange: (filter: Filter | null) => void };

function Condition({ index, filter, onChange, structure: { fields }, site }: ConditionProps) {
  const { t } = useTranslation();
  const field = fields.find(({ id }) => id === filter.field);
  const gone = field ? [] : [{ value: filter.field, label: t("filter.goneField", { label: filter.field_label }) }];
  const typed = field !== undefined && isTyped(field);
  return (
    <fieldset
      aria-label={t("filter.condition", { number: index + 1 })}
      className="grid min-w-0 grid-cols-[2.625rem_11rem_7.5rem_minmax(0,1fr)_auto] items-start gap-1.5"
    >
      <span className="pt-1.5 text-right font-medium text-faint text-xs">
        {t(index === 0 ? "filter.where" : "filter.or")}
      </span>
      <Select
        aria-label={t("filter.field")}
        aria-invalid={!field}
        choices={[...gone, ...fields.map(({ id, label }) => ({ value: id, label }))]}
        value={filter.field}
        onChange={(id) => {
          const chosen = fields.find((candidate) => candidate.id === id);
          if (chosen) onChange(conditionOn(chosen));
        }}
      />
      <Select
        aria-label={t("filter.operator")}
        choices={operators.map((value) => ({ value, label: t(`filter.operators.${value}`) }))}
        value={filter.operator}
        onChange={(operator) => onChange(withOperator(filter, operator))}
      />
      <ChoicePicker
        aria-label={t("filter.value")}
        placeholder={t(typed ? "filter.typeValue" : "filter.pickValue")}
        choices={[...(field?.choices ?? []), { id: "", label: t("filter.emptyField") }]}
        multiple={takesSeveral(filter.operator)}
        usersOf={field?.kind === "users" ? site : undefined}
        typed={typed}
        value={filter.value}
        onChange={(value) => onChange({ ...filter, value })}
      />
      <IconButton label={t("filter.remove")} icon={X} onClick={() => onChange(null)} />
    </fieldset>
  );
}
