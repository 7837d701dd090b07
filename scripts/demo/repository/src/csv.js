/** One line of the accountant's export. */
export function csvLine(values) {
  return values.join(";");
}
