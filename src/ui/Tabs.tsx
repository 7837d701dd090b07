import clsx from "clsx";
import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";
import type { Choice, Value } from "./Field";

export type Tab<T extends string> = Choice<T> & { count?: number };

type ListProps<T extends string> = { label: string; tabs: Tab<T>[]; className?: string };

export function TabList<T extends string>({ label, tabs, className }: ListProps<T>) {
  return (
    <Radix.List aria-label={label} className={clsx("flex flex-wrap gap-x-5", className)}>
      {tabs.map(({ value, label, count }) => (
        <Radix.Trigger
          key={value}
          value={value}
          className="-mb-px h-8 whitespace-nowrap border-transparent border-b-2 font-medium text-muted hover:text-ink aria-selected:border-ink aria-selected:text-ink"
        >
          {label} {count ? <span className="ml-0.5 font-normal text-faint text-xs tabular-nums">{count}</span> : null}
        </Radix.Trigger>
      ))}
    </Radix.List>
  );
}

/** The sections of a page. `children` is the one that is chosen. */
export function Tabs<T extends string>({
  value,
  onChange,
  children,
  ...list
}: ListProps<T> & Value<T> & { children: ReactNode }) {
  return (
    <Radix.Root value={value} onValueChange={(chosen) => onChange(chosen as T)} className="-mt-2 flex flex-col gap-5">
      <TabList className="border-b" {...list} />
      <Radix.Content value={value} tabIndex={-1} className="flex flex-col gap-6 outline-none">
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
