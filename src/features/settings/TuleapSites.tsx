import { useMutation, useQuery } from "@tanstack/react-query";
import { Globe, KeyRound, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { commands, type TuleapSite } from "@/api/bindings";
import { queries } from "@/api/queries";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Empty, Loaded } from "@/ui/Loaded";
import { Menu } from "@/ui/Menu";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card, Section } from "@/ui/Page";
import { Connected, LoginDialog } from "./LoginDialog";

export function TuleapSites() {
  const { t } = useTranslation();
  return (
    <Section
      title={t("tuleap.title")}
      description={t("tuleap.description")}
      actions={<LoginButton label={t("tuleap.logIn")} />}
    >
      <Card>
        <Loaded query={useQuery(queries.sites())}>
          {(sites) =>
            sites.length === 0 ? (
              <Empty icon={KeyRound} title={t("tuleap.empty")} text={t("tuleap.emptyHint")} />
            ) : (
              <ul className="divide-y">
                {sites.map((site) => (
                  <Site key={`${site.url} ${site.updated_at}`} site={site} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
    </Section>
  );
}

export function LoginButton({ label, primary }: { label: string; primary?: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant={primary ? "primary" : "plain"} icon={Plus} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && <LoginDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function Site({ site }: { site: TuleapSite }) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"change" | "remove">();
  const close = () => setDialog(undefined);
  const test = useMutation({ mutationFn: () => commands.testTuleapConnection(null, site.url) });
  const remove = useMutation({ mutationFn: () => commands.removeTuleapCredentials(site.url), onSuccess: close });
  return (
    <li className="flex flex-col gap-2 px-3 py-2">
      <div className="flex items-center gap-2.5">
        <Globe className="text-faint" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{site.url}</p>
          <p className="text-faint text-xs">
            {site.username === null ? t("tuleap.accessKey") : t("tuleap.passwordOf", { username: site.username })}
          </p>
        </div>
        <Button busy={test.isPending} onClick={() => test.mutate()}>
          {t("tuleap.test")}
        </Button>
        <Menu
          label={t("common.actionsFor", { name: site.url })}
          items={[
            { label: t("tuleap.change"), icon: KeyRound, onSelect: () => setDialog("change") },
            { label: t("tuleap.remove"), icon: Trash2, danger: true, onSelect: () => setDialog("remove") },
          ]}
        />
      </div>
      {site.rejected_at && (
        <Notice
          tone="bad"
          title={t("tuleap.rejected")}
          actions={<Button onClick={() => setDialog("change")}>{t("tuleap.change")}</Button>}
        />
      )}
      {test.data && <Connected account={test.data} />}
      <ErrorNotice error={test.error} />
      {dialog === "change" && <LoginDialog site={site} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={t("tuleap.removeTitle", { url: site.url })}
          description={t("tuleap.removeHint")}
          submit={t("common.remove")}
          state={remove}
          onSubmit={remove.mutate}
          onClose={close}
        />
      )}
    </li>
  );
}
