import { formatAmount } from "./amount.js";
import { formatDay } from "./day.js";
import { dueDate } from "./due-date.js";
import { total } from "./total.js";

export function printInvoice({ lines, rate, issued }) {
  return [
    ...lines.map((line) => `${line.quantity} x ${line.label} at ${formatAmount(line.unitPrice)}`),
    `Pay ${formatAmount(total(lines, rate))} by ${formatDay(dueDate(issued))}`,
  ].join("\n");
}
