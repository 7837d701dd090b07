import { useMutation } from "@tanstack/react-query";
import { Download, Upload } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { toast } from "sonner";
import { commands, type ImportPreview } from "@/api/bindings";
import { say } from "@/i18n/engine";
import { ActionButton } from "@/ui/ActionButton";
import { useAction } from "@/ui/action";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { saveAs } from "@/ui/save";

/** Exports the project's settings for a teammate, and imports theirs. */
export function Sharing({ projectId }: { projectId: string }) {
  const { t } = useTranslation();
  const input = useRef<HTMLInputElement>(null);
  const read = useAction(async (file: File) => {
    const text = await file.text();
    return { text, preview: await commands.previewImport(projectId, text) };
  });
  return (
    <>
      <ActionButton
        variant="ghost"
        icon={Download}
        run={() => saveAs("orchai.toml", commands.exportProject(projectId))}
      >
        {t("sharing.export")}
      </ActionButton>
      <Button variant="ghost" icon={Upload} busy={read.isPending} onClick={() => input.current?.click()}>
        {t("sharing.import")}
      </Button>
      <input
        ref={input}
        hidden
        type="file"
        onChange={({ target }) => {
          if (target.files?.[0]) read.mutate(target.files[0]);
          // So that the same file can be picked again after it is corrected.
          target.value = "";
        }}
      />
      {read.data && <ImportDialog projectId={projectId} {...read.data} onClose={read.reset} />}
    </>
  );
}

type Props = { projectId: string; text: string; preview: ImportPreview; onClose: () => void };

function ImportDialog({ projectId, text, preview, onClose }: Props) {
  const { t } = useTranslation();
  const accept = useMutation({
    mutationFn: () => commands.importProject(projectId, text),
    onSuccess: () => {
      toast.success(t("sharing.imported"));
      onClose();
    },
  });
  const parts = (["commands", "access", "prompts", "trackers"] as const).filter((part) => preview[part].length > 0);
  return (
    <FormDialog
      wide
      title={t("sharing.title")}
      description={t("sharing.description")}
      submit={t("sharing.accept")}
      state={accept}
      onSubmit={accept.mutate}
      onClose={onClose}
    >
      {parts.map((part) => (
        <section key={part}>
          <h3 className="mb-1 font-semibold">{t(`sharing.part.${part}`)}</h3>
          <dl className="divide-y rounded-lg border bg-sunken font-mono text-xs wrap-anywhere">
            {preview[part].map(({ key, value, value_i18n }) => (
              <div key={`${key} ${value}`} className="grid grid-cols-[1fr_2fr] gap-3 px-3 py-1.5">
                <dt className="text-faint">{key}</dt>
                <dd className="whitespace-pre-wrap">{say(value, value_i18n)}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </FormDialog>
  );
}
