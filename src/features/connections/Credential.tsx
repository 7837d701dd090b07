import { useMutation } from "@tanstack/react-query";
import { KeyRound, type LucideIcon, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Menu } from "@/ui/Menu";
import { ErrorNotice, Notice } from "@/ui/Notice";

type Props = {
  icon: LucideIcon;
  service: string;
  name: string;
  detail: string;
  /** Why the service doesn't take it now. */
  problem?: string;
  testLabel?: string;
  changeLabel?: string;
  /** Resolves to what to show when it works. */
  test: () => Promise<ReactNode>;
  remove: () => Promise<unknown>;
  removeHint: string;
  dialog: (onClose: () => void) => ReactNode;
};

/** One stored credential, to test, change or remove. */
export function Credential({
  icon: Icon,
  service,
  name,
  detail,
  problem,
  testLabel,
  changeLabel,
  removeHint,
  ...actions
}: Props) {
  const { t } = useTranslation();
  const [dialog, setDialog] = useState<"change" | "remove">();
  const test = useMutation({ mutationFn: actions.test });
  const close = () => {
    setDialog(undefined);
    test.reset();
  };
  const remove = useMutation({ mutationFn: actions.remove, onSuccess: close });
  const change = changeLabel ?? t("credential.change");
  return (
    <li className="flex flex-col gap-2 px-3 py-2">
      <div className="flex items-center gap-2.5">
        <Icon className="text-faint" />
        <div className="min-w-0 flex-1">
          <p className="truncate" title={name}>
            <span className="mr-1 font-medium">{service}</span> <span className="text-muted">{name}</span>
          </p>
          <p className="text-faint text-xs">{detail}</p>
        </div>
        <Button busy={test.isPending} onClick={() => test.mutate()}>
          {testLabel ?? t("credential.test")}
        </Button>
        <Menu
          label={t("common.actionsFor", { name })}
          items={[
            { label: change, icon: KeyRound, onSelect: () => setDialog("change") },
            { label: t("credential.remove"), icon: Trash2, danger: true, onSelect: () => setDialog("remove") },
          ]}
        />
      </div>
      {problem && (
        <Notice tone="bad" title={problem} actions={<Button onClick={() => setDialog("change")}>{change}</Button>} />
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
