import { useTranslation } from "react-i18next";
import type { NetworkSettings } from "@/api/bindings";
import { SelectField, type Value } from "@/ui/Field";
import { Fields, Section } from "@/ui/Page";
import { LinesField, PortsField } from "@/ui/ParsedField";

export const openNetwork: NetworkSettings = { access: "open", allowed_hosts: [], forwarded_ports: [] };
const accesses = ["open", "listed", "none"] as const;

export function NetworkSection({ value, onChange }: Value<NetworkSettings>) {
  const { t } = useTranslation();
  return (
    <Section title={t("network.title")}>
      <Fields>
        <SelectField
          label={t("network.access")}
          hint={t(`network.hint.${value.access}`)}
          choices={accesses.map((access) => ({ value: access, label: t(`network.choice.${access}`) }))}
          value={value.access}
          onChange={(access) => onChange({ ...value, access })}
        />
        {value.access === "listed" && (
          <LinesField
            label={t("network.hosts")}
            hint={t("network.hostsHint")}
            value={value.allowed_hosts}
            onChange={(allowed_hosts) => onChange({ ...value, allowed_hosts })}
          />
        )}
        {value.access !== "open" && (
          <PortsField
            label={t("network.ports")}
            hint={t("network.portsHint")}
            value={value.forwarded_ports}
            onChange={(forwarded_ports) => onChange({ ...value, forwarded_ports })}
          />
        )}
      </Fields>
    </Section>
  );
}
