import { useTranslation } from "react-i18next";
import type { TrackerLogin } from "@/api/bindings";
import { TextField, type Value } from "@/ui/Field";

export const noLogin: TrackerLogin = { url: "", secret: "" };

export function LoginFields({ value, onChange }: Value<TrackerLogin>) {
  const { t } = useTranslation();
  return (
    <>
      <TextField
        required
        label={t("tracker.url")}
        hint={t("tracker.urlHint")}
        value={value.url}
        onChange={(url) => onChange({ ...value, url })}
      />
      <TextField
        type="password"
        label={t("tracker.key")}
        hint={t("tracker.keyHint")}
        value={value.secret}
        onChange={(secret) => onChange({ ...value, secret })}
      />
    </>
  );
}
