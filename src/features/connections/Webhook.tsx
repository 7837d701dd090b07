import { useMutation } from "@tanstack/react-query";
import { Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type Webhook } from "@/api/bindings";
import { errorText } from "@/api/error";
import { Dialog, DialogForm } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Notice } from "@/ui/Notice";
import { Credential } from "./Credential";

export function WebhookRow({ stored: { site, last_error } }: { stored: Webhook }) {
  const { t } = useTranslation();
  return (
    <Credential
      service={t("webhook.title")}
      icon={WebhookIcon}
      name={site}
      detail={t("webhook.detail")}
      problem={last_error ? errorText(last_error) : undefined}
      testLabel={t("telegram.test")}
      test={() => commands.testWebhook().then(() => <Notice tone="good" title={t("telegram.sent")} />)}
      remove={() => commands.removeWebhook()}
      removeHint={t("webhook.removeHint")}
      dialog={(onClose) => (
        <Dialog title={t("webhook.setUp")} onClose={onClose}>
          <WebhookForm onClose={onClose} />
        </Dialog>
      )}
    />
  );
}

export function WebhookForm({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation();
  const [url, setUrl] = useState("");
  const save = useMutation({
    gcTime: 0,
    mutationFn: () => commands.setWebhook({ url }),
    onSuccess: () => {
      toast.success(t("telegram.sent"));
      onClose();
    },
  });
  return (
    <DialogForm submit={t("common.save")} state={save} onSubmit={save.mutate} onClose={onClose}>
      <p className="text-muted">{t("webhook.description")}</p>
      <TextField
        required
        type="password"
        label={t("webhook.url")}
        hint={t("webhook.urlHint")}
        value={url}
        onChange={setUrl}
      />
    </DialogForm>
  );
}
