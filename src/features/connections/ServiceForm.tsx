// The login form of every tracker and forge. The engine's description of the service decides which fields it has.
import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { type Connection, commands, type ServiceId, type ServiceInfo } from "@/api/bindings";
import { useServiceAt } from "@/api/services";
import { say } from "@/i18n/engine";
import { useDebounced } from "@/ui/clock";
import { DialogForm } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { Checkbox, TextField, type Value } from "@/ui/Field";
import { PathField } from "@/ui/PathField";
import { Segmented } from "@/ui/Segmented";
import { Sentence } from "@/ui/Sentence";
import { ServiceLimits } from "@/ui/ServiceLimits";

type Method = "token" | "password" | "gh";
type Account = { service?: ServiceId; method: Method; username: string; secret: string; isReviewer: boolean };

function blankAccount(service?: ServiceInfo, stored?: Connection): Account {
  const hasPassword = service?.username === "login_for_password" && stored?.username;
  return {
    service: service?.id,
    method: stored?.from_gh ? "gh" : hasPassword ? "password" : "token",
    username: stored?.username ?? "",
    secret: "",
    isReviewer: stored?.role === "reviewer",
  };
}

type Props = {
  /** Undefined until one is chosen. */
  service?: ServiceInfo;
  /** The connection to log in to again. */
  stored?: Connection;
  /** Called when the address shows which service runs there. */
  onRecognize?: (service: ServiceId) => void;
  onClose: () => void;
};

export function ServiceForm({ service, stored, onRecognize, onClose }: Props) {
  const { t } = useTranslation();
  const [url, setUrl] = useState(stored?.site_url ?? "");
  const [caFile, setCaFile] = useState(stored?.ca_file ?? "");
  const [typed, setTyped] = useState<Account>();
  // A secret that was typed for one service is never sent to another.
  const account = typed && typed.service === service?.id ? typed : blankAccount(service, stored);
  const recognized = useServiceAt(useDebounced(url));
  useEffect(() => {
    if (recognized) onRecognize?.(recognized);
  }, [recognized, onRecognize]);
  const logIn = useMutation({
    // With no cache time, the secret is let go with the dialog.
    gcTime: 0,
    mutationFn: ({ id, username }: ServiceInfo) =>
      commands.logIn({
        service: id,
        url: url.trim() || null,
        username: username === "email" || account.method === "password" ? account.username.trim() || null : null,
        secret: account.method === "gh" ? null : account.secret,
        role: account.isReviewer ? "reviewer" : "main",
        ca_file: caFile.trim() || null,
      }),
    onSuccess: ({ display_name }) => {
      toast.success(t("credential.connected", { name: display_name }));
      onClose();
    },
  });
  const site = service?.default_site;
  return (
    <DialogForm
      submit={t("connection.logIn")}
      disabled={!service}
      state={{ isPending: logIn.isPending, error: logIn.variables?.id === service?.id && logIn.error }}
      onSubmit={() => service && logIn.mutate(service)}
      onClose={onClose}
    >
      <TextField
        required={!site}
        label={t("connection.address")}
        placeholder={site ?? undefined}
        hint={site ? t("connection.defaultSite", { site }) : t("connection.addressHint")}
        value={url}
        onChange={setUrl}
      />
      {service && (
        <>
          <SecretFields service={service} value={account} onChange={setTyped} />
          {service.forge?.reviews && !stored && (
            <Checkbox
              label={t("connection.reviewer")}
              hint={t("connection.reviewerHint")}
              value={account.isReviewer}
              onChange={(isReviewer) => setTyped({ ...account, isReviewer })}
            />
          )}
          <Disclosure
            defaultOpen={caFile !== ""}
            summary={<span className="text-muted">{t("connection.privateCa")}</span>}
          >
            <PathField
              file
              className="mt-2"
              label={t("connection.caFile")}
              hint={t("connection.caHint")}
              value={caFile}
              onChange={setCaFile}
            />
          </Disclosure>
          <ServiceLimits service={service} />
        </>
      )}
    </DialogForm>
  );
}

function SecretFields({ service, value, onChange }: Value<Account> & { service: ServiceInfo }) {
  const { t } = useTranslation();
  const methods: Method[] = ["token"];
  if (service.username === "login_for_password") methods.push("password");
  if (service.works_with_gh) methods.push("gh");
  const byPassword = value.method === "password";
  return (
    <>
      {methods.length > 1 && (
        <Segmented
          label={t("connection.method")}
          choices={methods.map((method) => ({ value: method, label: t(`connection.methods.${method}`) }))}
          value={value.method}
          onChange={(method) => onChange({ ...value, method, secret: "" })}
        />
      )}
      {(byPassword || service.username === "email") && (
        <TextField
          required={byPassword}
          label={t(byPassword ? "connection.username" : "service.email")}
          value={value.username}
          onChange={(username) => onChange({ ...value, username })}
        />
      )}
      {value.method === "gh" ? (
        <p className="text-muted">{t("connection.fromGhHint")}</p>
      ) : (
        <TextField
          required
          type="password"
          label={t(byPassword ? "connection.password" : "connection.methods.token")}
          hint={byPassword ? t("connection.passwordHint") : <Sentence text={say(service.hint, service.hint_i18n)} />}
          value={value.secret}
          onChange={(secret) => onChange({ ...value, secret })}
        />
      )}
    </>
  );
}
