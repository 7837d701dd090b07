import type { DiffSize } from "@/api/bindings";

export function LineCounts({ additions, deletions }: Pick<DiffSize, "additions" | "deletions">) {
  return (
    <span className="flex gap-1.5 whitespace-nowrap font-mono text-xs">
      <span className="text-good">+{additions}</span>
      <span className="text-bad">−{deletions}</span>
    </span>
  );
}
