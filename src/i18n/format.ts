// Numbers and times, in the language of the window.
import type { Spend } from "@/api/bindings";
import { i18next } from ".";

const number = (value: number, options: Intl.NumberFormatOptions) => value.toLocaleString(i18next.language, options);

/** A formatter takes far longer to make than to use, and each row of a list needs several. */
function perLanguage<T>(make: (language: string) => T): () => T {
  const made: Record<string, T> = {};
  return () => (made[i18next.language] ??= make(i18next.language));
}

const moment = perLanguage((it) => new Intl.DateTimeFormat(it, { dateStyle: "medium", timeStyle: "short" }));
const day = perLanguage((it) => new Intl.DateTimeFormat(it, { dateStyle: "medium" }));
// In other languages the narrow style can be a bare "-5 min".
const relative = perLanguage((it) => new Intl.RelativeTimeFormat(it, { style: it === "en" ? "narrow" : "short" }));

export function formatMoment(at: string): string {
  return moment().format(new Date(at));
}

/** `date` is a day with no time, such as 2026-03-01. */
export function formatDay(date: string): string {
  return day().format(new Date(`${date}T00:00`));
}

export function formatAgo(at: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(at)) / 60_000);
  if (minutes < 1) return i18next.t("common.justNow");
  if (minutes < 60) return relative().format(-minutes, "minute");
  if (minutes < 24 * 60) return relative().format(-Math.floor(minutes / 60), "hour");
  if (minutes < 7 * 24 * 60) return relative().format(-Math.floor(minutes / (24 * 60)), "day");
  return day().format(new Date(at));
}

export function formatDuration(ms: number): string {
  const unit = (value: number, unit: string) =>
    number(value, { style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits: 1 });
  if (ms < 1000) return unit(Math.max(ms, 0) / 1000, "second");
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return unit(seconds, "second");
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${unit(Math.floor(minutes / 60), "hour")} ${unit(minutes % 60, "minute")}`;
  return `${unit(minutes, "minute")} ${unit(seconds % 60, "second")}`;
}

export function formatBytes(bytes: number | null): string {
  if (bytes === null) return i18next.t("usage.unknown");
  const units = ["kilobyte", "megabyte", "gigabyte", "terabyte"];
  const index = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3) - 1, 0), units.length - 1);
  return number(bytes / 1000 ** (index + 1), { style: "unit", unit: units[index], maximumFractionDigits: 1 });
}

export function formatTokens(count: number | null): string {
  return count === null ? i18next.t("usage.unknown") : number(count, { notation: "compact" });
}

/** `share` is from 0 to 1. */
export function formatPercent(share: number): string {
  return number(share, { style: "percent" });
}

export function formatDollars(usd: number | null): string {
  if (usd === null) return i18next.t("usage.costUnknown");
  // A cost below a cent must not read as nothing.
  const precision = usd > 0 && usd < 0.01 ? { maximumSignificantDigits: 1 } : {};
  return number(usd, { style: "currency", currency: "USD", ...precision });
}

/** Runs that reported no cost are never counted as free. */
export function formatSpend({ cost_usd, unknown_runs }: Spend): string {
  if (unknown_runs === 0) return formatDollars(cost_usd ?? 0);
  if (cost_usd === null) return formatDollars(null);
  return i18next.t("usage.partlyKnown", { cost: formatDollars(cost_usd), count: unknown_runs });
}
