import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

type Props = {
  summary: ReactNode;
  /** Controls beside the summary, which don't open it. */
  aside?: ReactNode;
  defaultOpen?: boolean;

  headerClassName?: string;
  children: ReactNode;
};

/** Its content is rendered only while it is open. Radix's Collapsible lays the page out once for each that mounts. */
export function Disclosure({ summary, aside, defaultOpen = false, headerClassName, children }: Props) {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <div>
      <div className={clsx("flex items-center gap-2", headerClassName)}>
        <button
          type="button"
          aria-expanded={open}
          className="-outline-offset-2 group flex min-w-0 flex-1 items-center gap-2 self-stretch text-left"
          onClick={() => setOpen(!open)}
        >
          <ChevronRight className="text-faint group-aria-expanded:rotate-90" />
          {summary}
        </button>
        {aside}
      </div>
      {open && <div>{children}</div>}
    </div>
  );
}
