import clsx from "clsx";
import { ChevronDown, ChevronsUp, Equal, type LucideIcon, OctagonAlert } from "lucide-react";
import type { Priority, Triage } from "@/api/bindings";
import { type Tone, toneText } from "./tone";

const looks: Record<Priority, [LucideIcon, Tone]> = {
  critical: [OctagonAlert, "bad"],
  high: [ChevronsUp, "warn"],
  medium: [Equal, "neutral"],
  low: [ChevronDown, "neutral"],
};

/** A ticket's priority, in its tracker's own word. */
export function PriorityLabel({ priority, priority_level }: Pick<Triage, "priority" | "priority_level">) {
  if (!priority) return null;
  const [Icon, tone] = looks[priority_level ?? "medium"];
  return (
    <span title={priority} className={clsx("flex min-w-0 items-center gap-1 text-xs", toneText[tone])}>
      <Icon />
      <span className="truncate">{priority}</span>
    </span>
  );
}
