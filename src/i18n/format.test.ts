import { afterEach, expect, test } from "vitest";
import { setLanguage } from ".";
import { formatAgo, formatBytes, formatDuration, formatSpend, formatTokens } from "./format";

afterEach(() => setLanguage("en"));

test("a cost that no agent reported never reads as zero", () => {
  expect(formatSpend({ cost_usd: null, unknown_runs: 2 })).toBe("cost unknown");
  expect(formatSpend({ cost_usd: 1.5, unknown_runs: 1 })).toBe("$1.50 + 1 run of unknown cost");
  expect(formatSpend({ cost_usd: 0.0004, unknown_runs: 0 })).toBe("$0.0004");
  expect(formatSpend({ cost_usd: null, unknown_runs: 0 })).toBe("$0.00");
  expect([null, 0, 12_400].map(formatTokens)).toEqual(["unknown", "0", "12K"]);
});

test("sizes and durations take the unit that suits them", () => {
  expect([0, 1500, 2_400_000, 3e9].map(formatBytes)).toEqual(["0 kB", "1.5 kB", "2.4 MB", "3 GB"]);
  expect([240, 59_700, 125_000].map(formatDuration)).toEqual(["0.2s", "1m 0s", "2m 5s"]);
});

test("a past time says so in words, in both languages", async () => {
  const ago = () => formatAgo("2026-01-05T09:00:00Z", Date.parse("2026-01-05T09:05:00Z"));
  expect(ago()).toBe("5m ago");
  await setLanguage("fr");
  expect(ago()).toMatch(/^il y a 5\smin$/);
});
