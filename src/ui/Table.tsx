import type { ReactNode } from "react";

type Props = { label: string; head: ReactNode; children: ReactNode };

/** A short table, drawn whole. One that is too wide scrolls sideways. */
export function Table({ label, head, children }: Props) {
  return (
    <div className="overflow-x-auto">
      <table
        aria-label={label}
        className="w-full text-left [&_tr>*]:px-2 [&_tr>:first-child]:pl-3 [&_tr>:last-child]:pr-3"
      >
        <thead className="bg-sunken text-faint text-xs">
          <tr className="*:h-8 *:whitespace-nowrap *:font-medium">{head}</tr>
        </thead>
        <tbody className="[&_th]:font-normal *:*:h-9 *:*:border-t">{children}</tbody>
      </table>
    </div>
  );
}
