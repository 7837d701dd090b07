/** A YYYY-MM-DD day as people read it, such as 15 May 2026. */
export function formatDay(day) {
  return new Date(day).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
}
