import { useTranslation } from "react-i18next";
import type { ServiceId } from "@/api/bindings";
import { useService } from "@/api/services";

/** The label of a link to a page of a service, such as "Open in Jira". */
export function useOpenInLabel(id: ServiceId | undefined): string {
  const { t } = useTranslation();
  const service = useService(id);
  return service ? t("service.open", { service: service.name }) : t("service.openUnnamed");
}
