export function subject(invoice) {
  return `Lembrete da fatura ${invoice.number}`;
}

export function body(invoice) {
  return `Montante em dívida: ${(invoice.amount / 100).toFixed(2)} €`;
}
