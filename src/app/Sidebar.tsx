import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import {
  Archive,
  ChartBar,
  FlaskConical,
  FolderGit2,
  Inbox,
  List,
  type LucideIcon,
  Plus,
  Settings,
  SlidersHorizontal,
  Stethoscope,
} from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { NavLink, useParams } from "react-router";
import { queries } from "@/api/queries";
import { AddProjectDialog } from "@/features/projects/AddProjectDialog";
import { useInboxCount } from "@/features/tickets/inbox";
import { IconButton } from "@/ui/Button";
import { paths } from "@/ui/paths";
import logo from "../../src-tauri/icons/icon.svg";

export function Sidebar() {
  const { t } = useTranslation();
  const { projectId } = useParams();
  const projects = useQuery(queries.projects()).data;
  const [adding, setAdding] = useState(false);
  return (
    <nav aria-label={t("nav.main")} className="flex w-52 shrink-0 flex-col gap-px px-2 pb-2">
      <p className="flex h-11 shrink-0 items-center gap-2 px-1.5 font-semibold">
        <img src={logo} alt="" className="size-5" />
        {t("common.product")}
      </p>
      <Item end to={paths.inbox} icon={Inbox} label={t("nav.inbox")} count={useInboxCount(null)} />
      <div className="mt-3 flex items-center justify-between pl-2">
        <h2 className="font-medium text-faint text-xs">{t("nav.projects")}</h2>
        <IconButton label={t("project.add")} icon={Plus} onClick={() => setAdding(true)} />
      </div>
      <ul className="flex min-h-0 flex-1 flex-col gap-px overflow-y-auto">
        {projects?.map(({ id, name }) => (
          <ProjectItem key={id} id={id} name={name} open={id === projectId} />
        ))}
      </ul>
      <Item to={paths.doctor} icon={Stethoscope} label={t("nav.doctor")} />
      <Item to={paths.settings} icon={Settings} label={t("nav.settings")} />
      {adding && <AddProjectDialog onClose={() => setAdding(false)} />}
    </nav>
  );
}

function ProjectItem({ id, name, open }: { id: string; name: string; open: boolean }) {
  const { t } = useTranslation();
  return (
    <li>
      <Item end to={paths.project(id)} icon={FolderGit2} label={name} count={useInboxCount(id)} />
      {open && (
        <div className="my-px ml-3.5 flex flex-col gap-px border-l pl-1.5">
          <Item to={paths.tickets(id)} icon={List} label={t("nav.tickets")} />
          <Item to={paths.backlog(id)} icon={Archive} label={t("backlog.title")} />
          <Item to={paths.stats(id)} icon={ChartBar} label={t("stats.title")} />
          <Item to={paths.trials(id)} icon={FlaskConical} label={t("trial.title")} />
          <Item to={paths.projectSettings(id)} icon={SlidersHorizontal} label={t("nav.projectSettings")} />
        </div>
      )}
    </li>
  );
}

type ItemProps = { to: string; icon: LucideIcon; label: string; count?: number; end?: boolean };

function Item({ to, icon: Icon, label, count, end }: ItemProps) {
  const { t } = useTranslation();
  return (
    <NavLink
      to={to}
      end={end}
      title={count ? t("nav.waiting", { count }) : undefined}
      className={({ isActive }) =>
        clsx(
          "flex h-7 shrink-0 items-center gap-2 rounded-md px-2 font-medium -outline-offset-2",
          isActive ? "bg-ink/8 text-ink" : "text-muted hover:bg-hover",
        )
      }
    >
      <Icon />
      <span className="flex-1 truncate">{label}</span>
      {count ? (
        <span aria-hidden className="font-normal text-muted text-xs tabular-nums">
          {count}
        </span>
      ) : null}
    </NavLink>
  );
}
