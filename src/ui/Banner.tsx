import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { focusableIfScrolls } from "./focus";
import { Sentence } from "./Sentence";

/** A warning that applies to the whole window. */
export function Banner({ icon: Icon, text, children }: { icon: LucideIcon; text: string; children?: ReactNode }) {
  return (
    <div
      role="status"
      className="flex min-h-10 shrink-0 items-center gap-2 border-warn/25 border-b bg-warn/8 py-1.5 pr-3 pl-6"
    >
      <Icon className="text-warn" />
      <p ref={focusableIfScrolls} className="max-h-20 min-w-0 flex-1 overflow-y-auto wrap-anywhere">
        <Sentence text={text} />
      </p>
      {children}
    </div>
  );
}
