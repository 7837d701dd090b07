import { Pencil, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Button, IconButton } from "@/ui/Button";
import { TextArea, type Value } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { Markdown } from "@/ui/Markdown";
import type { Place } from "./draft";

const card = "rounded-lg border border-line-strong bg-raised";

/** A comment of the review that the user is writing. */
export function DraftComment({
  place,
  editing,
  value,
  onChange,
}: Value<string> & { place: Place; editing: Value<boolean> }) {
  const { t } = useTranslation();
  const discard = () => {
    onChange("");
    editing.onChange(false);
  };
  if (!editing.value) {
    return (
      <div className={`${card} py-1 pr-1 pb-2 pl-3`}>
        <div className="flex items-center">
          <p className="flex-1 font-medium text-accent-ink text-xs">{t("comment.pending")}</p>
          <IconButton label={t("comment.edit")} icon={Pencil} onClick={() => editing.onChange(true)} />
          <IconButton label={t("comment.delete")} icon={Trash2} onClick={discard} />
        </div>
        <Markdown text={value} />
      </div>
    );
  }
  return (
    <Form className={`${card} flex flex-col gap-2 p-2.5`} onSubmit={() => editing.onChange(false)}>
      <TextArea
        autoFocus
        onKeyUp={(event) => event.key === "Escape" && editing.onChange(false)}
        label={
          place.start_line && place.line
            ? t("comment.onLines", { from: place.start_line, to: place.line })
            : t("comment.label")
        }
        placeholder={t("comment.hint")}
        value={value}
        onChange={onChange}
      />
      <div className="flex justify-end gap-2">
        <Button onClick={discard}>{t("comment.discard")}</Button>
        <Button type="submit" variant="primary" disabled={!value.trim()}>
          {t("comment.add")}
        </Button>
      </div>
    </Form>
  );
}
