import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useBlocker } from "react-router";
import { Button } from "./Button";
import { FormDialog } from "./Dialog";
import { Form } from "./Form";
import { ErrorNotice } from "./Notice";

type Props = {
  submit: string;
  onSubmit: () => void;
  /** The mutation that submitting starts. */
  state: { isPending: boolean; isSuccess: boolean; error: unknown };
  /** The form differs from what is stored. */
  changed: boolean;
  /** The form creates something new, so it can be submitted without any change. */
  creates?: boolean;
  disabled?: boolean;
  /** The part in view has no field, so the button shows only while there are changes. */
  hasNoField?: boolean;
  children: ReactNode;
};

/** A long form, whose button and error stay in view. It asks before its changes are left behind. */
export function PageForm({ submit, onSubmit, state, changed, creates, disabled, hasNoField, children }: Props) {
  const { t } = useTranslation();
  const isReady = (changed || creates) && !disabled;
  const leaving = useBlocker(
    ({ currentLocation, nextLocation }) =>
      changed && !state.isPending && currentLocation.pathname !== nextLocation.pathname,
  );
  return (
    <Form className="flex flex-col gap-6" disabled={!isReady || state.isPending} onSubmit={onSubmit}>
      {children}
      <div
        hidden={hasNoField && !changed}
        className="sticky bottom-0 -mt-2 -mb-6 flex flex-col gap-2 border-t bg-surface py-3"
      >
        <ErrorNotice error={state.error} />
        <div className="flex items-center justify-end gap-3">
          <p role="status" className="flex items-center gap-1.5 text-faint">
            {changed && t("form.unsaved")}
            {state.isSuccess && !changed && (
              <>
                <Check className="text-good" />
                {t("form.saved")}
              </>
            )}
          </p>
          <Button type="submit" variant="primary" busy={state.isPending} disabled={!isReady}>
            {submit}
          </Button>
        </div>
      </div>
      {leaving.state === "blocked" && (
        <FormDialog
          danger
          title={t("form.leaveTitle")}
          description={t("form.leaveHint")}
          submit={t("form.leave")}
          onSubmit={leaving.proceed}
          onClose={leaving.reset}
        />
      )}
    </Form>
  );
}
