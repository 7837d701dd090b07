export function subject(invoice) {
  return `Erinnerung an die Rechnung ${invoice.number}`;
}

export function body(invoice) {
  return `Offener Betrag: ${(invoice.amount / 100).toFixed(2)} €`;
}
