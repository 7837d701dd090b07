/** The day on which an invoice is due, as YYYY-MM-DD. */
export function dueDate(issued) {
  const date = new Date(issued);
  date.setUTCDate(date.getUTCDate() + 30);
  return date.toISOString().slice(0, 10);
}
