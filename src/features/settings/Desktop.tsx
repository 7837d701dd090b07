import { useTranslation } from "react-i18next";
import { languageName } from "@/i18n";
import { languages } from "@/i18n/engine";
import { Checkbox, SelectField } from "@/ui/Field";
import { Fields } from "@/ui/Page";
import { WordsField } from "@/ui/ParsedField";
import type { SettingsField } from "./edits";

export function Desktop({ field }: { field: SettingsField }) {
  const { t } = useTranslation();
  const system = { value: "", label: t("desktop.system") } as const;
  const [language, theme] = [field("language"), field("theme")];
  return (
    <Fields className="grid-cols-2">
      <SelectField
        label={t("desktop.language")}
        choices={[system, ...languages.map((value) => ({ value, label: languageName(value) }))]}
        value={language.value ?? ""}
        onChange={(chosen) => language.onChange(chosen || null)}
      />
      <SelectField
        label={t("desktop.theme")}
        choices={[system, { value: "light", label: t("desktop.light") }, { value: "dark", label: t("desktop.dark") }]}
        value={theme.value ?? ""}
        onChange={(chosen) => theme.onChange(chosen || null)}
      />
      {(["editor", "terminal"] as const).map((tool) => (
        <WordsField key={tool} label={t(`desktop.${tool}`)} placeholder={t("desktop.automatic")} {...field(tool)} />
      ))}
      <Checkbox
        className="col-span-2"
        label={t("desktop.login")}
        hint={t("desktop.loginHint")}
        {...field("startAtLogin")}
      />
    </Fields>
  );
}
