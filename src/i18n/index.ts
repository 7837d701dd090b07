import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import type { Language } from "@/api/bindings";
import { en } from "./en";
import { setEngineLanguage } from "./engine";
import type { Texts } from "./translation";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
    strictKeyChecks: true;
  }
}

i18next.use(initReactI18next).init({
  lng: "en",
  fallbackLng: "en",
  resources: { en: { translation: en } },
  initAsync: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});

/** The window's own texts, in every language but English. Each is loaded only for those who read it. */
const translations = import.meta.glob<Texts>(["./*/index.ts", "!./en/index.ts"], { import: "default" });

/** Returns the name of a language in that language, such as "Français". */
export function languageName(language: Language): string {
  const name = new Intl.DisplayNames(language, { type: "language" }).of(language) ?? language;
  return name.charAt(0).toLocaleUpperCase(language) + name.slice(1);
}

export async function setLanguage(language: Language) {
  const [texts] = await Promise.all([translations[`./${language}/index.ts`]?.(), setEngineLanguage(language)]);
  if (texts) i18next.addResourceBundle(language, "translation", texts);
  document.documentElement.lang = language;
  await i18next.changeLanguage(language);
  return language;
}

export { i18next };
