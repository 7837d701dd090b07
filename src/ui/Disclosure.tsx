import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { Collapsible } from "radix-ui";
import type { ReactNode } from "react";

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

/** Its content is rendered only while it is open. */
export function Disclosure({ summary, aside, defaultOpen, control, headerClassName, children }: Props) {
  return (
    <Collapsible.Root defaultOpen={defaultOpen} {...control}>
      <div className={clsx("flex items-center gap-2", headerClassName)}>
        <Collapsible.Trigger
          data-row={control && true}
          className="-outline-offset-2 group flex min-w-0 flex-1 items-center gap-2 self-stretch text-left"
        >
          <ChevronRight className="text-faint group-aria-expanded:rotate-90" />
          {summary}
        </Collapsible.Trigger>
        {aside}
      </div>
      <Collapsible.Content>{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
