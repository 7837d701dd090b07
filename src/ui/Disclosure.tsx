import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { Collapsible } from "radix-ui";
import type { ReactNode } from "react";

type Props = {
  summary: ReactNode;
  /** Controls beside the summary, which don't open it. */
  aside?: ReactNode;
  defaultOpen?: boolean;
  headerClassName?: string;
  children: ReactNode;
};

/** Its content is rendered only while it is open. */
export function Disclosure({ summary, aside, defaultOpen, headerClassName, children }: Props) {
  return (
    <Collapsible.Root defaultOpen={defaultOpen}>
      <div className={clsx("flex items-center gap-2", headerClassName)}>
        <Collapsible.Trigger className="group flex min-w-0 flex-1 items-center gap-2 self-stretch text-left">
          <ChevronRight className="text-faint group-aria-expanded:rotate-90" />
          {summary}
        </Collapsible.Trigger>
        {aside}
      </div>
      <Collapsible.Content>{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
