// Form controls. Each has a visible label, and takes and gives a value rather than an event.
import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

export type Labelled = { label: string; hint?: ReactNode; className?: string };
export type Value<T> = { value: T; onChange: (value: T) => void };
export type InputProps = Omit<ComponentProps<"input">, "value" | "onChange">;

type ControlIds = { id: string; "aria-describedby": string | undefined };

export function Field({ label, hint, className, children }: Labelled & { children: (ids: ControlIds) => ReactNode }) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="font-medium text-muted text-xs">
        {label}
      </label>
      {children({ id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-faint text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

type TextFieldProps = Labelled & Value<string> & InputProps & { mono?: boolean; action?: ReactNode };

export function TextField({ label, hint, className, onChange, mono, action, ...rest }: TextFieldProps) {
  return (
    <Field label={label} hint={hint} className={className}>
      {(ids) => (
        <div className="flex items-center gap-2">
          <input
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            className={clsx("control", mono && "font-mono text-xs")}
            onChange={(event) => onChange(event.target.value)}
            {...ids}
            {...rest}
          />
          {action}
        </div>
      )}
    </Field>
  );
}

export type TextAreaProps = Labelled &
  Value<string> &
  Omit<ComponentProps<"textarea">, "value" | "onChange"> & { mono?: boolean };

export function TextArea({ label, hint, className, onChange, mono, ...rest }: TextAreaProps) {
  return (
    <Field label={label} hint={hint} className={className}>
      {(ids) => (
        <textarea
          rows={3}
          className={clsx("control resize-y py-1.5", mono && "font-mono text-xs")}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
          }}
          {...ids}
          {...rest}
        />
      )}
    </Field>
  );
}

export type Choice<T extends string = string> = { value: T; label: string };

type SelectProps<T extends string> = Value<T> &
  Omit<ComponentProps<"select">, "value" | "onChange"> & { choices: Choice<T>[] };

export function Select<T extends string>({ choices, onChange, className, ...rest }: SelectProps<T>) {
  return (
    <div className={clsx("relative min-w-0", className)}>
      <select
        className="control appearance-none truncate pr-7"
        onChange={(event) => {
          const chosen = choices[event.target.selectedIndex];
          if (chosen) onChange(chosen.value);
        }}
        {...rest}
      >
        {choices.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-faint" />
    </div>
  );
}

export function SelectField<T extends string>({ label, hint, className, ...rest }: Labelled & SelectProps<T>) {
  return (
    <Field label={label} hint={hint} className={className}>
      {(ids) => <Select {...ids} {...rest} />}
    </Field>
  );
}

/** The box of a checkbox, with no label of its own. */
export function Tick({ value, onChange, ...rest }: Value<boolean> & InputProps) {
  return <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} {...rest} />;
}

type CheckboxProps = Labelled & Value<boolean> & { disabled?: boolean };

export function Checkbox({ label, hint, className, disabled, value, onChange }: CheckboxProps) {
  const id = useId();
  return (
    <div className={clsx("flex gap-2", className)}>
      <Tick
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        className="mt-0.5 disabled:opacity-50"
        disabled={disabled}
        value={value}
        onChange={onChange}
      />
      <div className="min-w-0">
        <label htmlFor={id} className={clsx(disabled && "text-faint")}>
          {label}
        </label>
        {hint && (
          <p id={`${id}-hint`} className="text-faint text-xs">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}
