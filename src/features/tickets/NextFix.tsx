import { ArrowRight } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { toast } from "sonner";
import { commands, type Ticket } from "@/api/bindings";
import { useAction } from "@/ui/action";
import { Button } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { paths } from "@/ui/paths";
import { views } from "./views";

const MOST_READ = 200;

/** Leads to the next fix in the inbox's order. The button shows once this one has been dealt with. */
export function NextFix({ ticket }: { ticket: Ticket }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { mutate: go } = useAction(async () => {
    // Not a query, which any ticket's change would cancel.
    const fixes = await commands.listProcessedTickets(null, { ...views.review, limit: MOST_READ });
    const next = fixes[fixes.findIndex(({ id }) => id === ticket.id) + 1] ?? fixes.find(({ id }) => id !== ticket.id);
    if (!next) toast(t("apply.last"));
    navigate(next ? paths.ticket(next.project_id, next.id) : paths.inbox);
  });
  useCommands(t("ticket.reviewTab"), [{ label: t("apply.next"), keys: "n", icon: ArrowRight, run: go }]);
  if (ticket.outcome !== "applied" && ticket.outcome !== "discarded") return null;
  return (
    <Button variant="primary" icon={ArrowRight} onClick={() => go()}>
      {t("apply.next")}
    </Button>
  );
}
