export function subject(invoice) {
  return `Reminder for invoice ${invoice.number}`;
}

export function body(invoice) {
  return `Amount due: ${(invoice.amount / 100).toFixed(2)} €`;
}
