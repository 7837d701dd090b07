import { Ticket } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "react-router";
import { LinkButton } from "@/ui/Button";
import { Select } from "@/ui/Field";
import { Empty } from "@/ui/Loaded";
import { ListPage } from "@/ui/Page";
import { paths } from "@/ui/paths";
import { useListing } from "./listing";
import { NewTicketButton } from "./NewTicket";
import { TicketList } from "./TicketList";
import { namesOf, views } from "./views";

export function TicketListPage({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const [params] = useSearchParams();
  const view = namesOf(views).find((name) => name === params.get("view")) ?? "all";
  const listing = useListing(projectId, views[view]);
  const empty =
    view === "all" ? (
      <Empty icon={Ticket} title={t("tickets.empty")} text={t("tickets.emptyHint")}>
        <LinkButton to={paths.newTracker(projectId)}>{t("tracker.add")}</LinkButton>
      </Empty>
    ) : (
      <Empty icon={Ticket} title={t("tickets.noneHere")} text={t("tickets.noneHereHint")} />
    );
  const status = (
    <Select
      aria-label={t("tickets.status")}
      className="w-36"
      choices={namesOf(views).map((value) => ({ value, label: t(`tickets.view.${value}`) }))}
      value={view}
      onChange={(chosen) => listing.change({ view: chosen, order: "", reversed: "" })}
    />
  );
  return (
    <ListPage title={t("nav.tickets")} actions={<NewTicketButton projectId={projectId} />}>
      <TicketList label={t("nav.tickets")} listing={listing} empty={empty} controls={status} />
    </ListPage>
  );
}
