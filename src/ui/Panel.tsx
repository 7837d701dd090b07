import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure } from "./Disclosure";

type Props = { icon: LucideIcon; title: string; note?: ReactNode; actions?: ReactNode; children?: ReactNode };

/** A framed part of a ticket's overview. `note` follows its title. */
export function Panel({ icon: Icon, title, note, actions, children }: Props) {
  return (
    <section aria-label={title} className="min-w-0 overflow-clip rounded-lg border">
      <div className="flex min-h-10 items-start gap-2 py-1.5 pr-1.5 pl-3">
        <Icon className="mt-1.5 size-4 text-faint" />
        <h2 className="whitespace-nowrap py-1 font-semibold">{title}</h2>
        <div role="status" className="ml-1 min-w-0 flex-1 py-1 text-muted wrap-anywhere">
          {note}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

type RowProps = {
  icon: LucideIcon;
  iconClassName?: string;
  title: string;
  /** A number or a few words, beside the title. */
  count?: string;
  hint?: string;
  defaultOpen?: boolean;
  children: ReactNode;
};

/** A row of a panel that opens. */
export function PanelRow({ icon: Icon, iconClassName, title, count, hint, defaultOpen, children }: RowProps) {
  return (
    <div className="border-t">
      <Disclosure
        defaultOpen={defaultOpen}
        headerClassName="h-8 px-3"
        summary={
          <>
            <Icon className={iconClassName ?? "text-faint"} />
            <span className="whitespace-nowrap font-medium">{title}</span>{" "}
            <span className="whitespace-nowrap text-muted tabular-nums">{count}</span>{" "}
            <span className="ml-auto truncate text-faint text-xs">{hint}</span>
          </>
        }
      >
        <div className="flex flex-col gap-1 pr-3 pb-1.5 pl-8.5">{children}</div>
      </Disclosure>
    </div>
  );
}
