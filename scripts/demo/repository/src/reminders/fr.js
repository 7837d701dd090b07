export function subject(invoice) {
  return `Rappel pour la facture ${invoice.number}`;
}

export function body(invoice) {
  return `Montant dû : ${(invoice.amount / 100).toFixed(2)} €`;
}
