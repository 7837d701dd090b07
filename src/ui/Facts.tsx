import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** The line of details under a title. */
export function Facts({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted text-xs">{children}</div>;
}

export function Fact({ icon: Icon, label, text }: { icon: LucideIcon; label: string; text: ReactNode }) {
  return (
    <span title={label} className="flex min-w-0 items-center gap-1.5">
      <Icon role="img" aria-label={label} className="text-faint" />
      <span className="truncate">{text}</span>
    </span>
  );
}
