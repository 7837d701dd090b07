// A list's filter and order. They are in the address, so that going back finds them again.
import { useLocation, useSearchParams } from "react-router";
import type { EvidenceLevel, Priority, TicketFilter, TicketOrder } from "@/api/bindings";

export const levels: EvidenceLevel[] = ["proven", "checks_pass", "unchecked", "checks_fail"];
export const priorities: Priority[] = ["critical", "high", "medium", "low"];
export const orders = [
  "priority",
  "unread",
  "newest",
  "title",
  "assignee",
  "size",
  "evidence",
  "status",
  "last_processed",
] satisfies TicketOrder[];

const filterKeys = ["project", "priority", "assignee", "lines", "evidence", "tracker", "unread"] as const;
export type FilterKey = (typeof filterKeys)[number];
type Key = FilterKey | "view" | "search" | "order" | "reversed";

export type Listing = ReturnType<typeof useListing>;

export function filterOf(preset: TicketFilter, params = new URLSearchParams()) {
  const search = params.get("search") ?? "";
  return {
    ...preset,
    search,
    evidence: levels.find((level) => level === params.get("evidence")) ?? null,
    priority: priorities.find((level) => level === params.get("priority")) ?? null,
    tracker_id: params.get("tracker"),
    assignee: params.get("assignee"),
    max_diff_lines: Number(params.get("lines")) || null,
    unread_only: params.has("unread"),
    order: orders.find((name) => name === params.get("order")) ?? preset.order ?? (search ? "relevance" : "newest"),
    reversed: params.has("reversed"),
  } satisfies TicketFilter;
}

/** `projectId` is null for a list of every project, which can then be filtered by project. */
export function useListing(projectId: string | null, preset: TicketFilter) {
  const [params, setParams] = useSearchParams();
  const { pathname, search } = useLocation();
  return {
    address: pathname + search,
    isAcrossProjects: projectId === null,
    projectId: projectId ?? params.get("project"),
    filter: filterOf(preset, params),
    filterCount: filterKeys.filter((key) => params.has(key)).length,
    valueOf: (key: Key) => params.get(key) ?? "",
    /** An empty value takes its key out. */
    change: (changes: Partial<Record<Key, string>>) => {
      const entries = Object.entries({ ...Object.fromEntries(params), ...changes });
      setParams(
        entries.filter(([, value]) => value),
        { replace: true },
      );
    },
    clear: () => setParams({}),
  };
}
