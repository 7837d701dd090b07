import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type Preferences } from "@/api/bindings";
import { queries } from "@/api/queries";
import { languageName } from "@/i18n";
import { languages } from "@/i18n/engine";
import { useAction } from "@/ui/action";
import { Checkbox, SelectField } from "@/ui/Field";
import { Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Fields, Section } from "@/ui/Page";
import { WordsField } from "@/ui/ParsedField";

/** A new ticket raises no alert in any case. */
const alerting = ["FixReady", "AnalysisDone", "Error"] as const;

export function Desktop() {
  return <Loaded query={useQuery(queries.preferences())}>{(stored) => <DesktopForm stored={stored} />}</Loaded>;
}

function DesktopForm({ stored }: { stored: Preferences }) {
  const { t } = useTranslation();
  const [value, setValue] = useState(stored);
  // One scope keeps the saves in the order of the keystrokes.
  const save = useMutation({ mutationFn: commands.updatePreferences, scope: { id: "preferences" } });
  const change = (changes: Partial<Preferences>) => {
    setValue({ ...value, ...changes });
    save.mutate({ ...value, ...changes });
  };
  const atLogin = useQuery(queries.startAtLogin());
  const setAtLogin = useAction((on: boolean) => commands.setStartAtLogin(on).then(() => atLogin.refetch()));
  const system = { value: "", label: t("desktop.system") } as const;
  return (
    <Section title={t("desktop.title")} description={t("desktop.description")}>
      <ErrorNotice error={save.error} />
      <Fields className="grid-cols-2">
        <SelectField
          label={t("desktop.language")}
          choices={[system, ...languages.map((value) => ({ value, label: languageName(value) }))]}
          value={value.language ?? ""}
          onChange={(language) => change({ language: language || null })}
        />
        <SelectField
          label={t("desktop.theme")}
          choices={[system, { value: "light", label: t("desktop.light") }, { value: "dark", label: t("desktop.dark") }]}
          value={value.theme ?? ""}
          onChange={(theme) => change({ theme: theme || null })}
        />
        {(["editor", "terminal"] as const).map((tool) => (
          <WordsField
            key={tool}
            label={t(`desktop.${tool}`)}
            placeholder={t("desktop.automatic")}
            value={value[tool]}
            onChange={(words) => change({ [tool]: words })}
          />
        ))}
        <fieldset className="flex flex-col gap-1.5">
          <legend className="mb-1.5 font-medium text-muted text-xs">{t("desktop.alerts")}</legend>
          {alerting.map((kind) => (
            <Checkbox
              key={kind}
              label={t(`desktop.kind.${kind}`)}
              value={!value.muted.includes(kind)}
              onChange={(on) =>
                change({ muted: on ? value.muted.filter((other) => other !== kind) : [...value.muted, kind] })
              }
            />
          ))}
        </fieldset>
        <Checkbox
          label={t("desktop.login")}
          hint={t("desktop.loginHint")}
          value={atLogin.data ?? false}
          onChange={setAtLogin.mutate}
        />
      </Fields>
    </Section>
  );
}
