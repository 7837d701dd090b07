import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

type Props = {
  summary: ReactNode;
  /** Controls beside the summary, which don't open it. */
  aside?: ReactNode;
  defaultOpen?: boolean;
  /** For one whose parent decides. It is then a stop for the keys that move from row to row. */
  control?: { open: boolean; onOpenChange: (open: boolean) => void };
  headerClassName?: string;
  children: ReactNode;
};

/** Its content is rendered only while it is open. Radix's Collapsible lays the page out once for each that mounts. */
export function Disclosure({ summary, aside, defaultOpen = false, control, headerClassName, children }: Props) {
  const [ownOpen, setOwnOpen] = useState(defaultOpen);
  const { open, onOpenChange } = control ?? { open: ownOpen, onOpenChange: setOwnOpen };
  return (
    <div>
      <div className={clsx("flex items-center gap-2", headerClassName)}>
        <button
          type="button"
          aria-expanded={open}
          data-row={control && true}
          className="-outline-offset-2 group flex min-w-0 flex-1 items-center gap-2 self-stretch text-left"
          onClick={() => onOpenChange(!open)}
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
