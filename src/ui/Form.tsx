import type { ComponentProps } from "react";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & {
  onSubmit: () => void;
  /** Disabling the button is not enough, as Ctrl+Enter submits without it. */
  disabled?: boolean;
};

export function Form({ onSubmit, disabled, ...rest }: Props) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, from a dialog to the form of the page behind.
        event.stopPropagation();
        if (!disabled) onSubmit();
      }}
      {...rest}
    />
  );
}
