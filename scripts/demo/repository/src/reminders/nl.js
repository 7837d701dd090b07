export function subject(invoice) {
  return `Herinnering voor factuur ${invoice.number}`;
}

export function body(invoice) {
  return `Openstaand bedrag: ${(invoice.amount / 100).toFixed(2)} €`;
}
