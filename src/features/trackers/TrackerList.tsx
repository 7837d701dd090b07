import { useMutation, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Pencil, Plus, Radar, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate } from "react-router";
import { toast } from "sonner";
import { commands, type Project, type WatchedTracker } from "@/api/bindings";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { formatAgo } from "@/i18n/format";
import { ActionButton } from "@/ui/ActionButton";
import { LinkButton } from "@/ui/Button";
import { useNow } from "@/ui/clock";
import { FormDialog } from "@/ui/Dialog";
import { Empty, Loaded } from "@/ui/Loaded";
import { Menu } from "@/ui/Menu";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { paths } from "@/ui/paths";

export function TrackerList({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  return (
    <Section
      title={t("tracker.title")}
      actions={
        <LinkButton to={paths.newTracker(projectId)} icon={Plus}>
          {t("tracker.add")}
        </LinkButton>
      }
    >
      <Card>
        <Loaded query={useQuery(queries.trackers(projectId))}>
          {(trackers) =>
            trackers.length === 0 ? (
              <Empty icon={Radar} title={t("tracker.empty")} text={t("tracker.emptyHint")} />
            ) : (
              <ul className="divide-y">
                {trackers.map((tracker) => (
                  <Row key={tracker.id} tracker={tracker} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
    </Section>
  );
}

function Row({ tracker }: { tracker: WatchedTracker }) {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const now = useNow(30_000);
  const [removing, setRemoving] = useState(false);
  const { id, tracker_label: name, needs_login, last_error, last_polled_at } = tracker;
  const address = paths.tracker(tracker.project_id, id);
  const remove = useMutation({ mutationFn: () => commands.removeTracker(id) });
  const poll = async () => {
    const { error, queued } = await commands.manualPoll(id);
    if (error) throw error;
    toast(queued > 0 ? t("tracker.found", { count: queued }) : t("tracker.foundNothing"));
  };
  const filter = tracker.filters
    .map(({ conditions }) => {
      const text = conditions
        .map(({ field_label, operator, value }) =>
          [field_label, t(`filter.operators.${operator}`), value.map(({ label }) => label).join(", ")].join(" "),
        )
        .join(` ${t("filter.or")} `);
      return tracker.filters.length > 1 ? `(${text})` : text;
    })
    .join(` ${t("filter.and")} `);
  const healthy = !needs_login && !last_error;
  return (
    <li className="flex flex-col gap-2 px-3 py-2">
      <div className="flex items-center gap-2.5">
        <Radar className={clsx(healthy ? "text-good" : "text-bad")} />
        <div className="min-w-0 flex-1">
          <Link to={address} className="font-medium hover:underline">
            {name}
          </Link>
          <p className="truncate text-faint text-xs" title={filter}>
            {filter || t("filter.everyOpen")}
          </p>
        </div>
        <div className="mr-1 text-right text-xs">
          <p className="text-muted">
            {needs_login ? t("tracker.stopped") : t("tracker.active", { count: tracker.polling_interval })}
          </p>
          <p className="text-faint">
            {last_polled_at ? t("tracker.polled", { ago: formatAgo(last_polled_at, now) }) : t("tracker.neverPolled")}
            {" · "}
            {t("tickets.count", { count: tracker.ticket_count })}
          </p>
        </div>
        <ActionButton icon={RefreshCw} run={poll}>
          {t("tracker.poll")}
        </ActionButton>
        <Menu
          label={t("common.actionsFor", { name })}
          items={[
            { label: t("common.edit"), icon: Pencil, onSelect: () => navigate(address) },
            { label: t("tracker.remove"), icon: Trash2, danger: true, onSelect: () => setRemoving(true) },
          ]}
        />
      </div>
      {needs_login ? (
        <Notice
          tone="bad"
          title={t("tracker.needsLogin", { site: tracker.site_url })}
          actions={<LinkButton to={paths.connections}>{t("connection.logInAgain")}</LinkButton>}
        />
      ) : (
        <ErrorNotice error={last_error} />
      )}
      {removing && (
        <FormDialog
          danger
          title={t("tracker.removeTitle", { name })}
          description={t("tracker.removeHint")}
          submit={t("common.remove")}
          state={remove}
          onSubmit={remove.mutate}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}

/** Warns about failing trackers. Otherwise an empty inbox could look as if there were no new tickets. */
export function FailingTrackers({ project }: { project: Project }) {
  const { t } = useTranslation();
  const trackers = useQuery(queries.trackers(project.id)).data ?? [];
  return trackers
    .filter(({ needs_login, last_error }) => needs_login || last_error)
    .map(({ id, tracker_label, site_url, needs_login, last_error }) => (
      <Notice
        key={id}
        tone="warn"
        icon={Radar}
        title={t("tracker.failing", { name: tracker_label, project: project.name })}
        actions={
          needs_login ? (
            <LinkButton to={paths.connections}>{t("connection.logInAgain")}</LinkButton>
          ) : (
            <LinkButton to={paths.project(project.id)}>{t("tracker.openProject")}</LinkButton>
          )
        }
      >
        {needs_login
          ? t("tracker.needsLogin", { site: site_url })
          : last_error && say(last_error.message, last_error.message_i18n)}
      </Notice>
    ));
}
