import { useMutation, useQuery } from "@tanstack/react-query";
import { Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands } from "@/api/bindings";
import { errorText } from "@/api/error";
import { queries } from "@/api/queries";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/Field";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";
import { Credential, Credentials, LoginButton } from "./Credential";

const dialog = (onClose: () => void) => <WebhookDialog onClose={onClose} />;

export function Webhook() {
  const { t } = useTranslation();
  const webhooks = useQuery({ ...queries.webhook(), select: (webhook) => (webhook ? [webhook] : []) });
  return (
    <Section
      title={t("webhook.title")}
      actions={webhooks.data?.length === 0 && <LoginButton label={t("webhook.setUp")} dialog={dialog} />}
    >
      <Credentials query={webhooks} empty={t("webhook.emptyHint")}>
        {({ site, last_error }) => (
          <Credential
            key={site}
            icon={WebhookIcon}
            name={site}
            detail={t("webhook.detail")}
            problem={last_error ? errorText(last_error) : undefined}
            testLabel={t("telegram.test")}
            test={() => commands.testWebhook().then(() => <Notice tone="good" title={t("telegram.sent")} />)}
            remove={() => commands.removeWebhook()}
            removeHint={t("webhook.removeHint")}
            dialog={dialog}
          />
        )}
      </Credentials>
    </Section>
  );
}

function WebhookDialog({ onClose }: { onClose: () => void }) {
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
    <FormDialog
      title={t("webhook.setUp")}
      description={t("webhook.description")}
      submit={t("common.save")}
      state={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TextField
        required
        type="password"
        label={t("webhook.url")}
        hint={t("webhook.urlHint")}
        value={url}
        onChange={setUrl}
      />
    </FormDialog>
  );
}
