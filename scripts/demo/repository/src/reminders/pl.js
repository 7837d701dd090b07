export function subject(invoice) {
  return `Przypomnienie o fakturze ${invoice.number}`;
}

export function body(invoice) {
  return `Kwota do zapłaty: ${(invoice.amount / 100).toFixed(2)} €`;
}
