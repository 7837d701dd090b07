import { Popover as Radix } from "radix-ui";
import type { ReactNode } from "react";

type Props = { trigger: ReactNode; title: string; action?: ReactNode; children: ReactNode };

/** A panel that drops from its button. */
export function Popover({ trigger, title, action, children }: Props) {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={title}
          align="end"
          sideOffset={6}
          className="floating flex max-h-[75vh] w-104 flex-col"
        >
          <div className="flex h-10 shrink-0 items-center justify-between border-b pr-1.5 pl-3">
            <h2 className="font-semibold">{title}</h2>
            {action}
          </div>
          <div className="overflow-y-auto">{children}</div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Makes its child close the popover around it. */
export function ClosesPopover({ children }: { children: ReactNode }) {
  return (
    <Radix.Close asChild type={undefined}>
      {children}
    </Radix.Close>
  );
}
