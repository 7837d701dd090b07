import { type UseQueryResult, useMutation } from "@tanstack/react-query";
import { KeyRound, type LucideIcon, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Loaded } from "@/ui/Loaded";
import { Menu } from "@/ui/Menu";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Card } from "@/ui/Page";

type LoginDialog = (onClose: () => void) => ReactNode;

export function LoginButton({ label, dialog }: { label: string; dialog: LoginDialog }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Plus} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && dialog(() => setOpen(false))}
    </>
  );
}

type Props = {
  icon: LucideIcon;
  name: string;
  detail: string;
  /** Why the service doesn't take it now. */
  problem?: string;
  testLabel?: string;
  /** Resolves to what to show when it works. */
  test: () => Promise<ReactNode>;
  remove: () => Promise<unknown>;
  removeHint: string;
  dialog: LoginDialog;
};

/** One stored credential, to test, change or remove. */
export function Credential({ icon: Icon, name, detail, problem, testLabel, removeHint, ...actions }: Props) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"change" | "remove">();
  const test = useMutation({ mutationFn: actions.test });
  const close = () => {
    setDialog(undefined);
    test.reset();
  };
  const remove = useMutation({ mutationFn: actions.remove, onSuccess: close });
  return (
    <li className="flex flex-col gap-2 px-3 py-2">
      <div className="flex items-center gap-2.5">
        <Icon className="text-faint" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="text-faint text-xs">{detail}</p>
        </div>
        <Button busy={test.isPending} onClick={() => test.mutate()}>
          {testLabel ?? t("credential.test")}
        </Button>
        <Menu
          label={t("common.actionsFor", { name })}
          items={[
            { label: t("credential.change"), icon: KeyRound, onSelect: () => setDialog("change") },
            { label: t("credential.remove"), icon: Trash2, danger: true, onSelect: () => setDialog("remove") },
          ]}
        />
      </div>
      {problem && (
        <Notice
          tone="bad"
          title={problem}
          actions={<Button onClick={() => setDialog("change")}>{t("credential.change")}</Button>}
        />
      )}
      {test.data}
      <ErrorNotice error={test.error} />
      {dialog === "change" && actions.dialog(close)}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={t("credential.removeTitle", { name })}
          description={removeHint}
          submit={t("common.remove")}
          state={remove}
          onSubmit={remove.mutate}
          onClose={close}
        />
      )}
    </li>
  );
}

type ListProps<T> = { query: UseQueryResult<T[]>; empty: string; children: (item: T) => ReactNode };

export function Credentials<T>({ query, empty, children }: ListProps<T>) {
  return (
    <Card>
      <Loaded query={query}>
        {(items) =>
          items.length === 0 ? (
            <p className="px-3 py-2.5 text-muted">{empty}</p>
          ) : (
            <ul className="divide-y">{items.map(children)}</ul>
          )
        }
      </Loaded>
    </Card>
  );
}
