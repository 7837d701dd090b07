// The list's filter, order and page. They are in the address, so that going back finds them again.
import { useSearchParams } from "react-router";
import type { EvidenceLevel, TicketFilter, TicketOrder } from "@/api/bindings";
import { viewNames, views } from "./views";

export const levels: EvidenceLevel[] = ["proven", "checks_pass", "unchecked", "checks_fail"];
const orders: TicketOrder[] = ["newest", "title", "evidence", "status", "last_processed"];

type Key = "view" | "search" | "evidence" | "tracker" | "order" | "reversed" | "page";

export function useListing() {
  const [params, setParams] = useSearchParams();
  const view = viewNames.find((name) => name === params.get("view")) ?? "all";
  const preset: TicketFilter = views[view];
  const search = params.get("search") ?? "";
  const filter = {
    ...preset,
    search,
    evidence: levels.find((level) => level === params.get("evidence")) ?? null,
    tracker_id: params.get("tracker"),
  };
  const order =
    orders.find((name) => name === params.get("order")) ?? preset.order ?? (search ? "relevance" : "newest");
  return {
    view,
    filter,
    sorting: { order, reversed: params.has("reversed") },
    page: Number(params.get("page")) || 0,
    isFiltered: view !== "all" || Boolean(search || filter.evidence || filter.tracker_id),
    /** An empty value takes its key out. Any change but the page's goes back to the first page. */
    change: (changes: Partial<Record<Key, string>>) => {
      const entries = Object.entries({ ...Object.fromEntries(params), page: "", ...changes });
      setParams(
        entries.filter(([, value]) => value),
        { replace: !("page" in changes) },
      );
    },
    clear: () => setParams({}),
  };
}
