// A dialog is open for as long as it is rendered.

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Button, IconButton } from "./Button";
import { Form } from "./Form";
import { Keys } from "./Keys";
import { ErrorNotice } from "./Notice";

type DialogProps = { title: string; description?: string; wide?: boolean; onClose: () => void; children?: ReactNode };

/** What gets the focus back. A menu has closed by then, so its button stands in for its items. */
function findOpener() {
  const menuButtonId = document.activeElement?.closest("[role=menu]")?.getAttribute("aria-labelledby");
  return menuButtonId ? document.getElementById(menuButtonId) : document.activeElement;
}

export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  const { t } = useTranslation();
  const [opener] = useState(findOpener);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-black/40" />
        <Radix.Content
          {...(description ? {} : { "aria-describedby": undefined })}
          // A stray click would throw away what was typed.
          onInteractOutside={(event) => event.preventDefault()}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          className={clsx(
            "floating fixed inset-x-0 top-[9vh] mx-auto flex max-h-[84vh] flex-col",
            wide ? "w-200" : "w-136",
          )}
        >
          <div className="px-5 pt-4 pr-12">
            <Radix.Title className="font-semibold text-base wrap-anywhere">{title}</Radix.Title>
            {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
          </div>
          {children}
          <div className="absolute top-3 right-3">
            <IconButton label={t("common.close")} icon={X} onClick={onClose} />
          </div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type DialogFormProps = {
  submit: string;
  onSubmit: () => void;
  /** The mutation that submitting starts. */
  state?: { isPending: boolean; error: unknown };
  disabled?: boolean;
  danger?: boolean;
  onClose: () => void;
  children?: ReactNode;
};

export function FormDialog({ title, description, wide, ...form }: DialogProps & DialogFormProps) {
  return (
    <Dialog title={title} description={description} wide={wide} onClose={form.onClose}>
      <DialogForm {...form} />
    </Dialog>
  );
}

/** A dialog's fields and buttons, for a dialog that shows one of several forms. */
export function DialogForm({ submit, onSubmit, state, disabled, danger, onClose, children }: DialogFormProps) {
  const { t } = useTranslation();
  return (
    <Form
      className="flex min-h-0 flex-col"
      onKeyDownCapture={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.stopPropagation();
        event.currentTarget.requestSubmit();
      }}
      disabled={disabled || state?.isPending}
      onSubmit={onSubmit}
    >
      <div className="flex flex-col gap-3.5 overflow-y-auto px-5 pt-4 pb-1 empty:hidden">{children}</div>
      <div className="flex flex-col gap-3 px-5 py-4">
        <ErrorNotice error={state?.error} />
        <div className="flex items-center gap-2">
          <Button className="ml-auto" onClick={onClose}>
            {t("common.cancel")}
          </Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={state?.isPending} disabled={disabled}>
            {submit}
            <Keys keys="$mod+Enter" />
          </Button>
        </div>
      </div>
    </Form>
  );
}
