// The columns of every list of tickets.

import { ArrowDown, ArrowUp, UserRound } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Ticket, TicketOrder } from "@/api/bindings";
import { Tick, type Value } from "@/ui/Field";
import { TableHead } from "@/ui/VirtualTable";
import { useWindowFits, WIDE_WINDOW } from "@/ui/width";
import { TicketRow } from "./TicketRow";

type Sorting = { order: TicketOrder; reversed: boolean };

/** Each column's classes. One with no `narrow` is only in a wide list. */
const columns = [
  { order: "newest", wide: "w-25 pl-6", narrow: "w-25 pl-6" },
  { order: "title", wide: "", narrow: "" },
  { order: "priority", wide: "w-21", narrow: "w-21" },
  { order: "assignee", wide: "w-28", narrow: "w-9" },
  { order: "size", wide: "w-20", narrow: "w-20" },
  { order: "evidence", wide: "w-28", narrow: undefined },
  { order: "status", wide: "w-29", narrow: "w-29" },
  { order: "last_processed", wide: "w-24 pr-3 text-right", narrow: undefined },
] as const;

const ascendingOrders: TicketOrder[] = ["title", "status", "assignee", "size"];

/** With `sorting` its headings are buttons, and with `all` it has a column of checkboxes. */
export function TicketColumns({
  isWide,
  sorting,
  all,
}: {
  isWide: boolean;
  sorting?: Value<Sorting>;
  all?: Value<boolean>;
}) {
  const { t } = useTranslation();
  return (
    <TableHead>
      {all && (
        <td className="w-7">
          <Tick aria-label={t("tickets.selectAll")} className="ml-3" {...all} />
        </td>
      )}
      {columns.map(({ order, wide, narrow }) => {
        const className = isWide ? wide : narrow;
        if (className === undefined) return null;
        const isSorted = sorting?.value.order === order;
        const isReversed = isSorted && sorting.value.reversed;
        const isAscending = ascendingOrders.includes(order) !== isReversed;
        const Arrow = isAscending ? ArrowUp : ArrowDown;
        const text = t(`tickets.order.${order}`);
        const label =
          order === "assignee" && !isWide ? <UserRound role="img" aria-label={text} className="ml-1" /> : text;
        return (
          <th
            key={order}
            aria-sort={isSorted ? (isAscending ? "ascending" : "descending") : undefined}
            className={className}
          >
            {sorting ? (
              <button
                type="button"
                className="inline-flex items-center gap-1 align-middle -outline-offset-1 hover:text-ink"
                onClick={() => sorting.onChange({ order, reversed: isSorted && !isReversed })}
              >
                {label}
                {isSorted && <Arrow className="size-3" />}
              </button>
            ) : (
              label
            )}
          </th>
        );
      })}
    </TableHead>
  );
}

/** A short list, drawn whole. */
export function TicketTable({ label, tickets }: { label: string; tickets: Ticket[] }) {
  const isWide = useWindowFits(WIDE_WINDOW);
  return (
    <div className="-mb-px">
      <table aria-label={label} className="w-full table-fixed">
        <TicketColumns isWide={isWide} />
        <tbody>
          {tickets.map((ticket) => (
            <TicketRow key={ticket.id} ticket={ticket} isWide={isWide} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
