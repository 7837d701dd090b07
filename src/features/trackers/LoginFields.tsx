import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import type { TrackerLogin } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useServiceAt } from "@/api/services";
import { say } from "@/i18n/engine";
import { SelectField, TextField, type Value } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";

export const noLogin: TrackerLogin = { url: "", secret: "", service: null, username: null };

/** An address up to its host. It may be half typed, so it is not parsed. */
const originOf = (url: string) => url.split("/", 3).join("/");

export function LoginFields({ value, onChange }: Value<TrackerLogin>) {
  const { t } = useTranslation();
  const services = useQuery(queries.services()).data ?? [];
  const recognized = useServiceAt(value.url);
  const service = services.find(({ id }) => id === (value.service ?? recognized));
  // The service and the account were given for one site, and say nothing about another.
  const changeUrl = (url: string) =>
    onChange(originOf(url) === originOf(value.url) ? { ...value, url } : { ...noLogin, secret: value.secret, url });
  return (
    <>
      <TextField required label={t("tracker.url")} hint={t("tracker.urlHint")} value={value.url} onChange={changeUrl} />
      {(recognized === null || value.service) && (
        <SelectField
          required
          label={t("service.label")}
          hint={t("tracker.serviceHint")}
          choices={[
            { value: "", label: t("picker.choose") },
            ...services.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          value={value.service ?? ""}
          onChange={(id) => onChange({ ...value, service: id || null, username: null })}
        />
      )}
      {service?.username === "email" && (
        <TextField
          label={t("service.email")}
          value={value.username ?? ""}
          onChange={(username) => onChange({ ...value, username: username || null })}
        />
      )}
      <TextField
        type="password"
        label={t("tracker.key")}
        hint={
          <>
            {service && <Sentence text={`${say(service.hint, service.hint_i18n)} `} />}
            {t("tracker.keyHint")}
          </>
        }
        value={value.secret}
        onChange={(secret) => onChange({ ...value, secret })}
      />
    </>
  );
}
