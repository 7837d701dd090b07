import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useLocation, useParams } from "react-router";
import { queries } from "@/api/queries";
import { reference } from "@/api/ticket";
import { paths } from "@/ui/paths";

export function Breadcrumbs() {
  const { t } = useTranslation();
  const { pathname } = useLocation();
  const { projectId = "", ticketId = "", trackerId = "" } = useParams();
  const project = useQuery(queries.projects()).data?.find(({ id }) => id === projectId);
  const ticket = useQuery({ ...queries.ticket(ticketId), enabled: ticketId !== "" }).data;
  const labels = {
    [paths.inbox]: t("nav.inbox"),
    [paths.doctor]: t("nav.doctor"),
    [paths.settings]: t("nav.settings"),
    [paths.project(projectId)]: project?.name,
    [paths.projectSettings(projectId)]: t("nav.projectSettings"),
    [paths.start(projectId)]: t("start.first"),
    [paths.backlog(projectId)]: t("backlog.title"),
    [paths.stats(projectId)]: t("stats.title"),
    [paths.trials(projectId)]: t("trial.title"),
    [paths.newTracker(projectId)]: t("tracker.add"),
    [paths.tracker(projectId, trackerId)]: t("tracker.one"),
    [paths.tickets(projectId)]: t("nav.tickets"),
    [paths.ticket(projectId, ticketId)]: ticket && reference(ticket),
  };
  const trail = Object.entries(labels).filter(
    ([path, label]) => label && (pathname === path || pathname.startsWith(`${path}/`)),
  );
  return (
    <nav aria-label={t("nav.breadcrumbs")} className="ml-1.5 flex min-w-0 flex-1 items-center gap-1.5">
      {trail.map(([path, label]) =>
        path === pathname ? (
          <span key={path} aria-current="page" className="truncate font-medium">
            {label}
          </span>
        ) : (
          <Link key={path} to={path} className="flex min-w-0 items-center gap-1.5 text-muted hover:text-ink">
            <span className="truncate">{label}</span>
            <ChevronRight className="text-faint" />
          </Link>
        ),
      )}
    </nav>
  );
}
