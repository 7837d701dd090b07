import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import type { Language } from "@/api/bindings";
import { en } from "./en";
import { setCatalogue } from "./engine";
import { frenchResources } from "./translation";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
    strictKeyChecks: true;
  }
}

i18next.use(initReactI18next).init({
  lng: "en",
  resources: { en: { translation: en } },
  initAsync: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});

/** French is loaded only for those who read it. */
export async function setLanguage(language: Language) {
  if (language === "fr") {
    const [{ fr }, engine] = await Promise.all([import("./fr"), import("../../locales/engine.fr.json")]);
    i18next.addResourceBundle("fr", "translation", frenchResources(fr));
    setCatalogue(engine.default);
  } else {
    setCatalogue(undefined);
  }
  document.documentElement.lang = language;
  await i18next.changeLanguage(language);
  return language;
}

export { i18next };
