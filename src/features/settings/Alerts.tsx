import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { Checkbox, TextField } from "@/ui/Field";
import { Fields } from "@/ui/Page";
import { paths } from "@/ui/paths";
import type { SettingsField } from "./edits";

/** A new ticket raises no alert in any case. */
const alerting = ["FixReady", "AnalysisDone", "Error"] as const;

export function Alerts({ field }: { field: SettingsField }) {
  const { t } = useTranslation();
  const [muted, digestAt] = [field("muted"), field("digest_at")];
  return (
    <Fields className="grid-cols-2">
      <fieldset className="flex flex-col gap-1.5">
        <legend className="mb-1.5 font-medium text-muted text-xs">{t("desktop.alerts")}</legend>
        {alerting.map((kind) => (
          <Checkbox
            key={kind}
            label={t(`desktop.kind.${kind}`)}
            value={!muted.value.includes(kind)}
            onChange={(on) =>
              muted.onChange(on ? muted.value.filter((other) => other !== kind) : [...muted.value, kind])
            }
          />
        ))}
      </fieldset>
      <TextField
        label={t("digest.at")}
        hint={t("digest.atHint")}
        placeholder={t("digest.never")}
        value={digestAt.value ?? ""}
        onChange={(time) => digestAt.onChange(time.trim() ? time : null)}
      />
      <p className="col-span-2 text-faint text-xs">
        {t("connection.messages")}{" "}
        <Link to={paths.connections} className="text-accent-ink underline">
          {t("connection.add")}
        </Link>
      </p>
    </Fields>
  );
}
