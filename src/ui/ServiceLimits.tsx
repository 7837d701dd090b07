import { useTranslation } from "react-i18next";
import type { ServiceInfo } from "@/api/bindings";
import { say } from "@/i18n/engine";
import { Notice } from "./Notice";

/** What Orchai does on other services and can't do on this one. Nothing, when there is no such thing. */
export function ServiceLimits({ service: { name, limits } }: { service: ServiceInfo }) {
  const { t } = useTranslation();
  if (limits.length === 0) return null;
  return (
    <Notice tone="neutral" title={t("service.limits", { service: name })}>
      <ul className="mt-1 flex list-disc flex-col gap-0.5 pl-4 text-xs">
        {limits.map(({ message, message_i18n }) => (
          <li key={message}>{say(message, message_i18n)}</li>
        ))}
      </ul>
    </Notice>
  );
}
