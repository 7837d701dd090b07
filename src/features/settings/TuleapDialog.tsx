import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type TuleapAccount, type TuleapSite } from "@/api/bindings";
import { formatMoment } from "@/i18n/format";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { Notice } from "@/ui/Notice";
import { PathField } from "@/ui/PathField";
import { Segmented } from "@/ui/Segmented";

export function TuleapDialog({ site, onClose }: { site?: TuleapSite; onClose: () => void }) {
  const { t } = useTranslation();
  const [form, setForm] = useState({
    method: site?.username ? "password" : "key",
    url: site?.url ?? "",
    username: site?.username ?? "",
    secret: "",
    caFile: site?.ca_file ?? "",
  });
  const byKey = form.method === "key";
  const login = {
    url: form.url,
    username: byKey ? null : form.username,
    secret: form.secret,
    ca_file: form.caFile.trim() || null,
  };
  // With no cache time, the secret is let go with the dialog.
  const test = useMutation({ gcTime: 0, mutationFn: () => commands.testTuleapConnection(login, null) });
  const save = useMutation({
    gcTime: 0,
    onMutate: () => test.reset(),
    mutationFn: () => commands.setTuleapCredentials(login),
    onSuccess: (account) => {
      toast.success(t("credential.connected", { name: account.display_name }));
      onClose();
    },
  });
  const change = (changes: Partial<typeof form>) => {
    setForm((before) => ({ ...before, ...changes }));
    test.reset();
  };
  const startTest = () => {
    save.reset();
    test.mutate();
  };
  return (
    <FormDialog
      title={t("tuleap.logIn")}
      submit={t("common.save")}
      state={{ isPending: save.isPending, error: save.error ?? test.error }}
      onSubmit={save.mutate}
      onClose={onClose}
      aside={
        <Button busy={test.isPending} disabled={save.isPending} onClick={startTest}>
          {t("credential.test")}
        </Button>
      }
    >
      <TextField
        required
        label={t("tuleap.url")}
        placeholder={t("tuleap.urlExample")}
        value={form.url}
        onChange={(url) => change({ url })}
      />
      <Segmented
        label={t("tuleap.method")}
        choices={[
          { value: "key", label: t("tuleap.accessKey") },
          { value: "password", label: t("tuleap.loginAndPassword") },
        ]}
        value={form.method}
        onChange={(method) => change({ method })}
      />
      {!byKey && (
        <TextField
          required
          label={t("tuleap.username")}
          value={form.username}
          onChange={(username) => change({ username })}
        />
      )}
      <TextField
        required
        type="password"
        label={t(byKey ? "tuleap.accessKey" : "tuleap.password")}
        hint={t(byKey ? "tuleap.keyHint" : "tuleap.passwordHint")}
        value={form.secret}
        onChange={(secret) => change({ secret })}
      />
      <Disclosure
        defaultOpen={form.caFile !== ""}
        summary={<span className="text-muted">{t("tuleap.privateCa")}</span>}
      >
        <PathField
          file
          className="mt-2"
          label={t("tuleap.caFile")}
          hint={t("tuleap.caHint")}
          value={form.caFile}
          onChange={(caFile) => change({ caFile })}
        />
      </Disclosure>
      {test.data && <Connected account={test.data} />}
    </FormDialog>
  );
}

export function Connected({ account: { display_name, key_expires_at } }: { account: TuleapAccount }) {
  const { t } = useTranslation();
  return (
    <Notice tone="good" title={t("credential.connected", { name: display_name })}>
      {key_expires_at && t("tuleap.expires", { at: formatMoment(key_expires_at) })}
    </Notice>
  );
}
