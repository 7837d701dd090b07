import { ListChecks } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation, useSearchParams } from "react-router";
import type { TicketWithDiff } from "@/api/bindings";
import { chosenAttempt, isOpen } from "@/api/ticket";
import type { Fix } from "@/features/review/fix";
import { useCommands } from "@/ui/commands";

export type Tab = "overview" | "files" | "activity";

/**
 * Which tab of a ticket is shown. A later round opens on its files, and a resolution on the overview, which has both
 * sides.
 */
export function useTab(ticket: TicketWithDiff, fix: Fix | undefined) {
  const { t } = useTranslation();
  const tabs: Tab[] = fix ? ["overview", "files", "activity"] : ["overview", "activity"];
  const isLaterRound = Boolean(fix?.lastReviewed) && ticket.outcome === "fix_ready";
  const [params, setParams] = useSearchParams();
  const location = useLocation();
  const isResolution = chosenAttempt(ticket)?.purpose.kind === "port" && !isLaterRound && !params.has("file");
  const firstTab = isResolution ? "overview" : (params.get("tab") ?? (isLaterRound ? "files" : "overview"));
  // The address follows a moment later, too late for a second key press. So the choice is also kept here.
  const [chosen, setChosen] = useState({ name: firstTab, location });
  if (chosen.location !== location) setChosen({ name: params.get("tab") ?? "overview", location });
  const tab = tabs.find((name) => name === chosen.name) ?? "overview";
  const setTab = (name: string) => {
    setChosen({ name, location });
    setParams({ tab: name }, { replace: true });
  };
  const next = tabs[tabs.indexOf(tab) + 1] ?? "overview";
  useCommands(t("ticket.reviewTab"), [{ label: t("keys.tab"), keys: "t", icon: ListChecks, run: () => setTab(next) }]);

  // When the ticket goes back to work, the news is in the overview. When a new round ends, it is in the files.
  const isWorking = isOpen(ticket);
  const wasWorking = useRef(isWorking);
  const followWork = useEffectEvent(() => {
    if (isWorking && tab === "files") setTab("overview");
    if (!isWorking && tab === "overview" && isLaterRound) setTab("files");
  });
  useEffect(() => {
    if (isWorking !== wasWorking.current) followWork();
    wasWorking.current = isWorking;
  }, [isWorking]);
  return { tab, tabs, setTab };
}
