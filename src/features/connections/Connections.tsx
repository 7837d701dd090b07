import { useQuery } from "@tanstack/react-query";
import { Plug } from "lucide-react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Empty, Loaded } from "@/ui/Loaded";
import { ErrorNotice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { AddConnectionButton } from "./AddConnection";
import { ServiceRow } from "./ServiceRow";
import { TelegramRow } from "./Telegram";
import { WebhookRow } from "./Webhook";

/** Every stored credential: the accounts on trackers and forges, then where messages are sent. */
export function Connections() {
  const { t } = useTranslation();
  const connections = useQuery(queries.connections());
  const telegram = useQuery(queries.telegram());
  const webhook = useQuery(queries.webhook());
  return (
    <Section title={t("connection.title")} description={t("credential.description")} actions={<AddConnectionButton />}>
      <Card>
        <Loaded query={connections}>
          {(accounts) =>
            accounts.length === 0 && !telegram.data && !webhook.data ? (
              <Empty icon={Plug} title={t("connection.empty")} text={t("connection.emptyHint")} />
            ) : (
              <ul className="divide-y">
                {accounts.map((account) => (
                  <ServiceRow key={`${account.site_url} ${account.role}`} connection={account} />
                ))}
                {telegram.data && <TelegramRow stored={telegram.data} />}
                {webhook.data && <WebhookRow stored={webhook.data} />}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <ErrorNotice error={telegram.error ?? webhook.error} />
    </Section>
  );
}
