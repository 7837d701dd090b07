export function subject(invoice) {
  return `Påminnelse om faktura ${invoice.number}`;
}

export function body(invoice) {
  return `Att betala: ${(invoice.amount / 100).toFixed(2)} €`;
}
