import { useTranslation } from "react-i18next";
import { formatMoment } from "@/i18n/format";
import { Dialog } from "@/ui/Dialog";

const HOUR_MS = 3_600_000;
const MORNING_HOUR = 8;

/** The times that a ticket can be snoozed until, by the user's clock. */
export function snoozeTimes(now: Date) {
  const morningIn = (days: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, MORNING_HOUR);
  return [
    ["tomorrow", morningIn(1)],
    ["hour", new Date(now.getTime() + HOUR_MS)],
    ["hours", new Date(now.getTime() + 4 * HOUR_MS)],
    ["monday", morningIn((8 - now.getDay()) % 7 || 7)],
  ] as const;
}

export function SnoozeDialog({ onPick, onClose }: { onPick: (until: string) => void; onClose: () => void }) {
  const { t } = useTranslation();
  return (
    <Dialog title={t("snooze.title")} description={t("snooze.description")} onClose={onClose}>
      <div className="flex flex-col p-3">
        {snoozeTimes(new Date()).map(([name, time]) => (
          <button
            key={name}
            type="button"
            className="flex h-8 items-center justify-between rounded px-2 -outline-offset-2 hover:bg-hover"
            onClick={() => onPick(time.toISOString())}
          >
            {t(`snooze.times.${name}`)} <span className="text-faint text-xs">{formatMoment(time.toISOString())}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}
