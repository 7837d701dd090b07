import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { SelectField } from "@/ui/Field";
import { ServiceForm } from "./ServiceForm";
import { TelegramForm } from "./Telegram";
import { WebhookForm } from "./Webhook";

/** `trackersOnly` leaves out the connections that only receive messages. */
type Props = { trackersOnly?: boolean };

export function AddConnectionButton({ trackersOnly }: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        {t("connection.add")}
      </Button>
      {open && <AddConnectionDialog trackersOnly={trackersOnly} onClose={() => setOpen(false)} />}
    </>
  );
}

function AddConnectionDialog({ trackersOnly, onClose }: Props & { onClose: () => void }) {
  const { t } = useTranslation();
  const services = useQuery(queries.services()).data ?? [];
  const telegram = useQuery(queries.telegram()).data;
  const webhook = useQuery(queries.webhook()).data;
  const [chosen, setChosen] = useState("");
  // There is at most one of each, and a stored one is changed from its row.
  const messengers = [
    ...(telegram ? [] : [{ value: "telegram", label: t("telegram.title") }]),
    ...(webhook ? [] : [{ value: "webhook", label: t("webhook.title") }]),
  ];
  const form = () => {
    if (chosen === "telegram") return <TelegramForm onClose={onClose} />;
    if (chosen === "webhook") return <WebhookForm onClose={onClose} />;
    return <ServiceForm service={services.find(({ id }) => id === chosen)} onRecognize={setChosen} onClose={onClose} />;
  };
  return (
    <Dialog title={t("connection.add")} onClose={onClose}>
      <SelectField
        className="px-5 pt-4"
        label={t("service.label")}
        choices={[
          { value: "", label: t("picker.choose") },
          ...services.map(({ id, name }) => ({ value: id, label: name })),
          ...(trackersOnly ? [] : messengers),
        ]}
        value={chosen}
        onChange={setChosen}
      />
      {form()}
    </Dialog>
  );
}
