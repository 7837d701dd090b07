import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Bell, Check, CircleAlert, CircleDot, FileSearch, type LucideIcon, TicketPlus, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type Notification, type NotificationKind } from "@/api/bindings";
import { queries } from "@/api/queries";
import { say } from "@/i18n/engine";
import { ActionButton } from "@/ui/ActionButton";
import { useAction } from "@/ui/action";
import { IconButton } from "@/ui/Button";
import { Empty, Loaded } from "@/ui/Loaded";
import { ClosesPopover, Popover } from "@/ui/Popover";
import { paths } from "@/ui/paths";
import { Time } from "@/ui/Time";
import { type Tone, toneText } from "@/ui/tone";

const looks: Record<NotificationKind, [LucideIcon, Tone]> = {
  NewTicket: [TicketPlus, "neutral"],
  AnalysisDone: [FileSearch, "neutral"],
  FixReady: [CircleDot, "accent"],
  Error: [CircleAlert, "bad"],
};

export function NotificationCentre() {
  const { t } = useTranslation();
  const count = useQuery(queries.unread()).data?.length ?? 0;
  return (
    <Popover
      title={t("notifications.title")}
      trigger={
        <IconButton icon={Bell} label={count ? t("notifications.unread", { count }) : t("notifications.title")}>
          {count > 0 && (
            <span className="absolute -top-1 left-3.5 min-w-4 rounded-full bg-accent px-1 font-semibold text-[10px] text-white leading-4">
              {count > 99 ? "99+" : count}
            </span>
          )}
        </IconButton>
      }
      action={
        <ActionButton variant="ghost" disabled={count === 0} run={() => commands.markAllRead(null)}>
          {t("notifications.markAllRead")}
        </ActionButton>
      }
    >
      <Notifications />
    </Popover>
  );
}

function Notifications() {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(queries.notifications())}>
      {(notifications) =>
        notifications.length === 0 ? (
          <Empty icon={Bell} title={t("notifications.empty")} text={t("notifications.emptyHint")} />
        ) : (
          <ul className="divide-y">
            {notifications.map((notification) => (
              <Row key={notification.id} notification={notification} />
            ))}
          </ul>
        )
      }
    </Loaded>
  );
}

function Row({ notification }: { notification: Notification }) {
  const { t } = useTranslation();
  const { id, type, title, title_i18n, message, message_i18n, read, created_at } = notification;
  const [Icon, tone] = looks[type];
  const markRead = useAction(() => commands.markNotificationRead(id));
  const markUnread = useAction(() => commands.markNotificationUnread(id));
  return (
    <li className="group flex items-start pr-1.5 hover:bg-hover">
      <ClosesPopover>
        <Link
          to={paths.subject(notification)}
          onClick={() => markRead.mutate()}
          className="flex min-w-0 flex-1 gap-2.5 py-2 pl-3 -outline-offset-2"
        >
          <Icon className={clsx("mt-0.75", read ? "text-faint" : toneText[tone])} />
          <span className="min-w-0 flex-1">
            <span className="flex items-baseline justify-between gap-2 pr-1.5">
              <span className={clsx("truncate", read ? "text-muted" : "font-semibold")}>{say(title, title_i18n)}</span>
              <Time at={created_at} className="shrink-0 text-faint text-xs" />
            </span>
            <span className="line-clamp-2 text-faint text-xs wrap-anywhere">{say(message, message_i18n)}</span>
          </span>
        </Link>
      </ClosesPopover>
      <IconButton
        className={clsx("mt-1", read && "opacity-0 focus-visible:opacity-100 group-hover:opacity-100")}
        label={t(read ? "notifications.markUnread" : "notifications.markRead")}
        icon={read ? Undo2 : Check}
        onClick={() => (read ? markUnread : markRead).mutate()}
      />
    </li>
  );
}
