import { useMutation } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type TelegramChat } from "@/api/bindings";
import { errorText } from "@/api/error";
import { Button } from "@/ui/Button";
import { Dialog, DialogForm } from "@/ui/Dialog";
import { Disclosure } from "@/ui/Disclosure";
import { TextField } from "@/ui/Field";
import { ErrorNotice, Notice } from "@/ui/Notice";
import { Credential } from "./Credential";

export function TelegramRow({ stored }: { stored: TelegramChat }) {
  const { t } = useTranslation();
  return (
    <Credential
      service={t("telegram.title")}
      icon={Send}
      name={t("telegram.name", { bot: stored.bot, chat: stored.chat })}
      detail={stored.waiting > 0 ? t("telegram.waiting", { count: stored.waiting }) : t("telegram.nothingWaiting")}
      problem={stored.last_error ? errorText(stored.last_error) : undefined}
      testLabel={t("telegram.test")}
      test={() => commands.testTelegram().then(() => <Notice tone="good" title={t("telegram.sent")} />)}
      remove={() => commands.removeTelegram()}
      removeHint={t("telegram.removeHint")}
      dialog={(onClose) => (
        <Dialog title={t("telegram.setUp")} onClose={onClose}>
          <TelegramForm stored={stored} onClose={onClose} />
        </Dialog>
      )}
    />
  );
}

export function TelegramForm({ stored, onClose }: { stored?: TelegramChat; onClose: () => void }) {
  const { t } = useTranslation();
  const [token, setToken] = useState("");
  const [chat, setChat] = useState(stored?.chat ?? "");
  const [server, setServer] = useState(stored?.api_url ?? "");
  const bot = { token, api_url: server.trim() || null };
  const find = useMutation({ gcTime: 0, mutationFn: () => commands.findTelegramChats(bot) });
  const save = useMutation({
    gcTime: 0,
    mutationFn: () => commands.setTelegram({ ...bot, chat }),
    onSuccess: () => {
      toast.success(t("telegram.sent"));
      onClose();
    },
  });
  return (
    <DialogForm submit={t("common.save")} state={save} onSubmit={save.mutate} onClose={onClose}>
      <p className="text-muted">{t("telegram.description")}</p>
      <TextField
        required
        type="password"
        label={t("telegram.token")}
        hint={t("telegram.tokenHint")}
        value={token}
        onChange={setToken}
      />
      <TextField
        required
        label={t("telegram.chat")}
        hint={t("telegram.chatHint")}
        value={chat}
        onChange={setChat}
        action={
          <Button className="h-7.5" busy={find.isPending} disabled={!token.trim()} onClick={() => find.mutate()}>
            {t("telegram.find")}
          </Button>
        }
      />
      <ErrorNotice error={find.error} />
      {find.data?.length === 0 && <Notice tone="neutral" title={t("telegram.noChat")} />}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {find.data?.map(({ id, label }) => (
          <Button key={id} onClick={() => setChat(id)}>
            {label}
          </Button>
        ))}
      </div>
      <Disclosure summary={<span className="text-muted">{t("telegram.ownServer")}</span>}>
        <TextField className="mt-2" label={t("telegram.server")} value={server} onChange={setServer} />
      </Disclosure>
    </DialogForm>
  );
}
