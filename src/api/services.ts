// What the engine says about services and forges. The window has no list of its own.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { i18next } from "@/i18n";
import type { ForgeRef, ServiceId, ServiceInfo, TicketSource } from "./bindings";
import { toError } from "./error";
import { queries } from "./queries";

/** Undefined until the services are read, and for an id that names none, such as a typed ticket's kind. */
export function useService(id: ServiceId | null | undefined): ServiceInfo | undefined {
  return useQuery(queries.services()).data?.find((service) => service.id === id);
}

/** The service that runs at an address. Null if the address doesn't show it, and undefined if there is no address. */
export function useServiceAt(url: string): ServiceId | null | undefined {
  const enabled = url.trim() !== "";
  const { data } = useQuery({ ...queries.serviceAt(url), enabled, placeholderData: keepPreviousData });
  return enabled ? data : undefined;
}

/** Why a project has no forge. The engine's usual hint names terminal commands, so the window gives its own. */
export function whyNoForge(thrown: unknown) {
  const { code, message, hint } = toError(thrown);
  return { message, hint: code === "invalid_input" ? i18next.t("project.noForgeHint") : hint };
}

/** Whether a ticket is an issue of the repository that the project's remote leads to. */
export const isOwnIssue = (forge: ForgeRef | null, { site_url, repository }: TicketSource) =>
  forge !== null && forge.site_url === site_url && forge.repository.toLowerCase() === repository?.toLowerCase();

/** Like `isOwnIssue`, for a ticket of which only the address is known. */
export const isOwnIssueAddress = (forge: ForgeRef | null, url: string) =>
  forge !== null && url.toLowerCase().startsWith(`${forge.site_url}/${forge.repository}/`.toLowerCase());
