// Filters as the builder edits them: an AND of groups, each an OR of conditions.
import type { Filter, FilterGroup, FilterOp, TrackerField } from "@/api/bindings";

export const operators: FilterOp[] = ["In", "NotIn", "Equals", "NotEquals"];

export const takesSeveral = (operator: FilterOp) => operator === "In" || operator === "NotIn";

export const isTyped = ({ kind }: TrackerField) => kind === "text" || kind === "number";

export function conditionOn(field: TrackerField): Filter {
  return { field: field.id, field_label: field.label, operator: isTyped(field) ? "Equals" : "In", value: [] };
}

export function withOperator(filter: Filter, operator: FilterOp): Filter {
  return { ...filter, operator, value: takesSeveral(operator) ? filter.value : filter.value.slice(0, 1) };
}

/** Replaces one condition, or removes it. A group goes with its last condition. */
export function withCondition(groups: FilterGroup[], group: number, index: number, next: Filter | null): FilterGroup[] {
  return groups
    .map(({ conditions }, at) => ({
      conditions: at === group ? conditions.toSpliced(index, 1, ...(next ? [next] : [])) : conditions,
    }))
    .filter(({ conditions }) => conditions.length > 0);
}

/** What can be counted while some conditions still wait for a value. */
export function completed(groups: FilterGroup[]): FilterGroup[] {
  return groups
    .map(({ conditions }) => ({ conditions: conditions.filter(({ value }) => value.length > 0) }))
    .filter(({ conditions }) => conditions.length > 0);
}
