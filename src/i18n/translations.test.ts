import { afterEach, expect, test } from "vitest";
import { engineFlaws, windowFlaws } from "@/testing/translationFlaws";
import { i18next, languageName, setLanguage } from ".";
import { en } from "./en";
import { languages, say } from "./engine";
import { formatAgo, formatBytes, formatDay } from "./format";
import type { Texts } from "./translation";

const windowTexts = import.meta.glob<Texts | undefined>("./*/index.ts", { import: "default" });
const fluentFiles = import.meta.glob<string>("/locales/*/*.ftl", { query: "?raw", import: "default", eager: true });
const filesOf = (language: string) =>
  Object.entries(fluentFiles).flatMap(([path, file]) => (path.startsWith(`/locales/${language}/`) ? file : []));

afterEach(() => setLanguage("en"));

test.each(languages)("%s has no broken placeholder, unknown key or missing plural form", async (language) => {
  const load = windowTexts[`./${language}/index.ts`] ?? (() => ({}));
  const texts = language === "en" ? en : await load();
  if (!texts) throw new Error(`src/i18n/${language}/index.ts has no default export`);
  expect(windowFlaws(language, en, texts)).toEqual([]);
  expect(engineFlaws(language, filesOf("en"), filesOf(language))).toEqual([]);
});

test("each kind of flaw is found in the window's texts, and a missing key is none", () => {
  const english = {
    left: "Out",
    by: { name: "By {{name}}", names: "By {{names, list}}", open: "Open {{name}}" },
    fixes_one: "A fix",
    fixes_other: "{{count, number}} fixes",
  };
  const russian = {
    gone: "Нет",
    by: { name: "От {{имя}}", names: "От {{names}}", open: "Открыть {{name}" },
    fixes_one: "Исправление",
    fixes_two: "{{count}} исправления",
    fixes_other: "{{count}} исправления",
  };
  expect(windowFlaws("ru", english, russian)).toEqual([
    "gone: English has no such key",
    "by.name: unknown placeholder {{имя}}",
    "by.name: lost placeholder {{name}}",
    "by.names: unknown placeholder {{names}}",
    "by.names: lost placeholder {{names,list}}",
    "by.open: unknown placeholder {{name}",
    "by.open: lost placeholder {{name}}",
    "fixes: lost placeholder {{count}}",
    "fixes: no plural form few",
    "fixes: no plural form many",
    "fixes: unknown plural form two",
  ]);
});

test("each kind of flaw is found in the engine's messages, and a missing id is none", () => {
  const english = ["left = Out", "by = By { $name }", "open = Open { $name }", "fixes = { $count } fixes"];
  const russian = [
    "gone = Нет",
    "by = От { name }",
    "open = Открыть { $name",
    "fixes = { $count ->\n [0] Ничего\n [one] Исправление\n [few] { $count } исправления\n *[other] { $count }\n }",
  ];
  expect(engineFlaws("ru", english, russian)).toEqual([
    "open: syntax error",
    "gone: English has no such key",
    "by: unknown placeholder name",
    "by: lost placeholder $name",
    "fixes: lost placeholder $count",
    "fixes: no plural form many",
  ]);
});

test("Russian has its plural forms, in the window's texts and in the engine's", async () => {
  await setLanguage("ru");
  const counts = [1, 2, 5, 11, 21];
  const waiting = ["1 задача ждёт", "2 задачи ждут", "5 задач ждут", "11 задач ждут", "21 задача ждёт"];
  const expected = waiting.map((text) => `${text} вас`);
  expect(counts.map((count) => i18next.t("nav.waiting", { count }))).toEqual(expected);
  expect(counts.map((count) => say("", { id: "tray-waiting", args: { count } }))).toEqual(expected);
  // English has one form of the first, and Russian has one form of the second.
  expect(i18next.t("stats.days", { count: 21 })).toBe("21 день");
  expect(i18next.t("digest.pull_requests", { count: 5 })).toBe("5 PR");
});

test("the name of the language, its dates and its numbers are Russian too", async () => {
  await setLanguage("ru");
  expect(languageName("ru")).toBe("Русский");
  expect(formatDay("2026-03-01")).toMatch(/^1 мар\S* 2026/);
  expect(formatAgo("2026-01-05T09:00:00Z", Date.parse("2026-01-05T09:05:00Z"))).toMatch(/^5\sмин\.? назад$/);
  expect(formatBytes(2_400_000)).toMatch(/^2,4\sМБ$/);
  expect(i18next.t("tickets.count", { count: 12_345 })).toMatch(/^12\s345 задач$/);
});

test("a text that a language lacks is shown in English, with the plural form of English", async () => {
  i18next.addResourceBundle("uk", "translation", { common: { save: "Зберегти" } });
  await setLanguage("uk");
  expect(i18next.t("common.save")).toBe("Зберегти");
  expect(i18next.t("common.cancel")).toBe("Cancel");
  expect([1, 3, 21].map((count) => i18next.t("tickets.count", { count }))).toEqual([
    "1 ticket",
    "3 tickets",
    "21 tickets",
  ]);
});
