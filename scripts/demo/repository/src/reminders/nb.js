export function subject(invoice) {
  return `Påminnelse om faktura ${invoice.number}`;
}

export function body(invoice) {
  return `Utestående beløp: ${(invoice.amount / 100).toFixed(2)} €`;
}
