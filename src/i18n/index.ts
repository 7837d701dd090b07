import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import { en } from "./en";
import { fr } from "./fr";
import { frenchResources } from "./translation";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
    strictKeyChecks: true;
  }
}

i18next.use(initReactI18next).init({
  lng: "en",
  resources: { en: { translation: en }, fr: { translation: frenchResources(fr) } },
  initAsync: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});

export { i18next };
