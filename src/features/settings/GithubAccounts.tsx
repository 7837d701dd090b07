import { useMutation, useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type GithubAccount } from "@/api/bindings";
import { queries } from "@/api/queries";
import { FormDialog } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { Checkbox, TextField } from "@/ui/Field";
import { Notice } from "@/ui/Notice";
import { Section } from "@/ui/Page";
import { PathField } from "@/ui/PathField";
import { Segmented } from "@/ui/Segmented";
import { Credential, Credentials, LoginButton } from "./Credential";

export function GithubLoginButton() {
  const { t } = useTranslation();
  return <LoginButton label={t("github.logIn")} dialog={(onClose) => <GithubDialog onClose={onClose} />} />;
}

export function GithubAccounts() {
  const { t } = useTranslation();
  return (
    <Section title={t("github.title")} actions={<GithubLoginButton />}>
      <Credentials query={useQuery(queries.githubAccounts())} empty={t("github.emptyHint")}>
        {(account) => {
          const { site_url, role, login, from_gh, rejected_at } = account;
          const test = async () => {
            const tested = await commands.testGithubConnection(site_url, role);
            return <Notice tone="good" title={t("credential.connected", { name: tested.login })} />;
          };
          return (
            <Credential
              key={`${site_url} ${role}`}
              icon={Globe}
              name={site_url}
              detail={[login, t(`github.role.${role}`), t(from_gh ? "github.fromGh" : "github.token")].join(" · ")}
              problem={rejected_at ? t("credential.rejected") : undefined}
              test={test}
              remove={() => commands.removeGithubCredentials(site_url, role)}
              removeHint={t(role === "main" ? "credential.removeHint" : "github.removeReviewerHint")}
              dialog={(onClose) => <GithubDialog account={account} onClose={onClose} />}
            />
          );
        }}
      </Credentials>
    </Section>
  );
}

function GithubDialog({ account, onClose }: { account?: GithubAccount; onClose: () => void }) {
  const { t } = useTranslation();
  const [server, setServer] = useState(account?.api_url ?? "");
  const [source, setSource] = useState(account?.from_gh ? "gh" : "token");
  const [token, setToken] = useState("");
  const [reviewer, setReviewer] = useState(account?.role === "reviewer");
  const [caFile, setCaFile] = useState(account?.ca_file ?? "");
  const save = useMutation({
    gcTime: 0,
    mutationFn: () =>
      commands.setGithubCredentials({
        api_url: server.trim() || null,
        token: source === "gh" ? null : token,
        role: reviewer ? "reviewer" : "main",
        ca_file: caFile.trim() || null,
      }),
    onSuccess: ({ login }) => {
      toast.success(t("credential.connected", { name: login }));
      onClose();
    },
  });
  return (
    <FormDialog
      title={t("github.logIn")}
      submit={t("common.save")}
      state={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <TextField
        label={t("github.server")}
        placeholder={t("github.serverDefault")}
        hint={t("github.serverHint")}
        value={server}
        onChange={setServer}
      />
      <Segmented
        label={t("tuleap.method")}
        choices={[
          { value: "token", label: t("github.token") },
          { value: "gh", label: t("github.fromGh") },
        ]}
        value={source}
        onChange={setSource}
      />
      {source === "gh" ? (
        <p className="text-muted">{t("github.fromGhHint")}</p>
      ) : (
        <TextField
          required
          type="password"
          label={t("github.token")}
          hint={t("github.tokenHint")}
          value={token}
          onChange={setToken}
        />
      )}
      <Checkbox label={t("github.reviewer")} hint={t("github.reviewerHint")} value={reviewer} onChange={setReviewer} />
      <Disclosure defaultOpen={caFile !== ""} summary={<span className="text-muted">{t("tuleap.privateCa")}</span>}>
        <PathField
          file
          className="mt-2"
          label={t("tuleap.caFile")}
          hint={t("tuleap.caHint")}
          value={caFile}
          onChange={setCaFile}
        />
      </Disclosure>
    </FormDialog>
  );
}
