import { formatAgo, formatMoment } from "@/i18n/format";
import { useNow } from "./clock";

export function Time({ at, className }: { at: string; className?: string }) {
  const now = useNow(30_000);
  return (
    <time dateTime={at} title={formatMoment(at)} className={className}>
      {formatAgo(at, now)}
    </time>
  );
}
