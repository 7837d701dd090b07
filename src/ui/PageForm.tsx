import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Button } from "./Button";
import { ErrorNotice } from "./Notice";

type Props = {
  submit: string;
  onSubmit: () => void;
  /** The mutation that submitting starts. */
  state: { isPending: boolean; isSuccess: boolean; error: unknown };
  /** The form differs from what is stored. */
  changed: boolean;
  children: ReactNode;
};

/** A long form, whose button and error stay in view. */
export function PageForm({ submit, onSubmit, state, changed, children }: Props) {
  const { t } = useTranslation();
  return (
    <form
      className="flex flex-col gap-6"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
      <div className="sticky bottom-0 -mt-2 -mb-6 flex flex-col gap-2 border-t bg-surface py-3">
        <ErrorNotice error={state.error} />
        <div className="flex items-center justify-end gap-3">
          <p role="status" className="flex items-center gap-1.5 text-faint">
            {state.isSuccess && !changed && (
              <>
                <Check className="text-good" />
                {t("form.saved")}
              </>
            )}
          </p>
          <Button type="submit" variant="primary" busy={state.isPending} disabled={!changed}>
            {submit}
          </Button>
        </div>
      </div>
    </form>
  );
}
