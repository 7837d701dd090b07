import { FolderOpen } from "lucide-react";
import type { ComponentProps } from "react";
import { useTranslation } from "react-i18next";
import { commands } from "@/api/bindings";
import { ActionButton } from "./ActionButton";
import { TextField } from "./Field";

/** A path that can be typed, or picked in the system's dialog. */
export function PathField({ file, ...field }: ComponentProps<typeof TextField> & { file?: boolean }) {
  const { t } = useTranslation();
  const browse = async () => {
    const path = await (file ? commands.pickFile(field.label) : commands.pickFolder(t("form.pickFolder")));
    if (path !== null) field.onChange(path);
  };
  return (
    <TextField
      mono
      {...field}
      action={
        <ActionButton className="h-7.5" icon={FolderOpen} disabled={field.disabled} run={browse}>
          {t("form.browse")}
        </ActionButton>
      }
    />
  );
}
