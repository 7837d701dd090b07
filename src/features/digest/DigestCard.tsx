import { Newspaper, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { commands, type Ticket } from "@/api/bindings";
import { hasSpent, reference } from "@/api/ticket";
import { say } from "@/i18n/engine";
import { formatMoment, formatSpend } from "@/i18n/format";
import { useAction } from "@/ui/action";
import { IconButton } from "@/ui/Button";
import { useCommands } from "@/ui/commands";
import { Disclosure } from "@/ui/Disclosure";
import { paths } from "@/ui/paths";
import { toneFill } from "@/ui/tone";
import { shownTitle } from "@/ui/visible";
import { groups, useDigest } from "./away";

const MOST_SHOWN = 50;

/** What happened since the user last looked. It stays until they close it. */
export function DigestCard() {
  const { t } = useTranslation();
  const { digest, setPresent } = useDigest();
  const { mutate: close } = useAction(() => commands.markDigestSeen().then(() => setPresent(true)));
  useCommands(t("nav.inbox"), [digest && { label: t("digest.close"), keys: "Shift+x", icon: Newspaper, run: close }]);
  if (!digest) return null;
  const filled = groups.filter((group) => digest[group].length > 0);
  const titleOf = (group: (typeof groups)[number]) => t(`digest.${group}`, { count: digest[group].length });
  const spend = formatSpend(digest.spend);
  const cost = digest.spend.cost_usd === null ? spend : t("digest.spent", { spend });
  const parts = [...filled.map(titleOf), ...(hasSpent(digest.spend) ? [cost] : [])];
  return (
    <section aria-label={t("digest.title")} className={`rounded-lg border ${toneFill.accent}`}>
      <Disclosure
        headerClassName="min-h-9 pr-1 pl-3"
        summary={
          <span className="py-1.5">
            <span className="mr-1.5 font-medium">{t("digest.since", { since: formatMoment(digest.since) })}</span>{" "}
            <span className="text-muted">{parts.join(" · ")}</span>
          </span>
        }
        aside={<IconButton label={t("digest.close")} icon={X} onClick={() => close()} />}
      >
        <div className="flex max-h-[35vh] flex-col gap-2 overflow-y-auto pr-3 pb-3 pl-8.5">
          {filled.map((group) => (
            <div key={group}>
              <h2 className="font-medium text-muted text-xs">{titleOf(group)}</h2>
              <ul>
                {digest[group].slice(0, MOST_SHOWN).map((ticket) => (
                  <Line key={ticket.id} ticket={ticket} />
                ))}
              </ul>
              {digest[group].length > MOST_SHOWN && (
                <p className="text-muted">{t("common.andMore", { count: digest[group].length - MOST_SHOWN })}</p>
              )}
            </div>
          ))}
        </div>
      </Disclosure>
    </section>
  );
}

function Line({ ticket }: { ticket: Ticket }) {
  const { error, summary } = ticket;
  return (
    <li className="truncate leading-6">
      <Link to={paths.ticket(ticket.project_id, ticket.id)} className="mr-2 hover:underline">
        {reference(ticket)} {shownTitle(ticket.title)}
      </Link>
      <span className="text-muted">{error ? say(error.message, error.message_i18n) : summary}</span>
    </li>
  );
}
