// Controls whose value is not text. What was typed stays on screen, even while it isn't a value yet.
import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { join, split } from "shlex";
import { type InputProps, type Labelled, TextArea, type TextAreaProps, TextField, type Value } from "./Field";

type Parsed<T> = { value: T } | { problem: string };

function useParsedText<T>(
  { value, onChange }: Value<T>,
  print: (value: T) => string,
  parse: (text: string) => Parsed<T>,
) {
  const printed = print(value);
  const [typed, setTyped] = useState<{ text: string; printed: string; problem?: string }>();
  // A value that was set from outside replaces what was typed.
  const current = typed?.printed === printed ? typed : undefined;
  const onType = (text: string) => {
    const parsed = parse(text);
    if ("problem" in parsed) return setTyped({ text, printed, problem: parsed.problem });
    setTyped({ text, printed: print(parsed.value) });
    onChange(parsed.value);
  };
  return { text: current?.text ?? printed, problem: current?.problem, onType };
}

type ParsedInputProps = Labelled & InputProps & ReturnType<typeof useParsedText> & { mono?: boolean };

function ParsedInput({ text, problem, onType, hint, ...rest }: ParsedInputProps) {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.setCustomValidity(problem ?? ""), [problem]);
  return (
    <TextField
      ref={input}
      value={text}
      onChange={onType}
      aria-invalid={problem !== undefined}
      hint={problem ? <span className="text-bad">{problem}</span> : hint}
      {...rest}
    />
  );
}

/** `unit` is how many of the stored unit make one of the typed. */
type Range = { min?: number; max?: number; decimals?: boolean; unit?: number };
type NumberProps<T> = Labelled & Value<T> & Range & { placeholder?: string };

/** Timeouts are stored in seconds and typed in minutes. */
export const inMinutes: Range = { min: 0.01, max: 24 * 60, decimals: true, unit: 60 };

function NumberInput({
  value,
  onChange,
  optional,
  min = 0,
  max = 1_000_000,
  decimals,
  unit,
  ...rest
}: NumberProps<number | null> & { optional: boolean }) {
  const { t } = useTranslation();
  const print = (stored: number | null) =>
    stored === null ? "" : String(unit ? Number((stored / unit).toFixed(2)) : stored);
  const parse = (text: string): Parsed<number | null> => {
    if (optional && text.trim() === "") return { value: null };
    const typed = Number(text.trim().replace(",", ".") || Number.NaN);
    const fits = typed >= min && typed <= max && (decimals || Number.isInteger(typed));
    if (!fits) return { problem: t(decimals ? "form.numberBetween" : "form.wholeBetween", { min, max }) };
    return { value: unit ? Math.round(typed * unit) : typed };
  };
  return <ParsedInput inputMode="decimal" {...useParsedText({ value, onChange }, print, parse)} {...rest} />;
}

export function NumberField({ onChange, ...rest }: NumberProps<number>) {
  return <NumberInput optional={false} onChange={(value) => value !== null && onChange(value)} {...rest} />;
}

/** Left empty, its value is null. */
export function OptionalNumberField(props: NumberProps<number | null>) {
  return <NumberInput optional {...props} />;
}

export function MinutesField(props: Labelled & Value<number>) {
  return <NumberField {...inMinutes} {...props} />;
}

/** Arguments of a program, with a shell's quoting. */
export function WordsField({ value, onChange, ...rest }: Labelled & Value<string[]> & { placeholder?: string }) {
  const { t } = useTranslation();
  const state = useParsedText<string[]>({ value, onChange }, join, (text) => {
    try {
      return { value: split(text) };
    } catch {
      return { problem: t("form.openQuote") };
    }
  });
  return <ParsedInput mono {...state} {...rest} />;
}

/** Port numbers, with anything between them. */
export function PortsField({ value, onChange, ...rest }: Labelled & Value<number[]>) {
  const { t } = useTranslation();
  const [min, max] = [1024, 65535];
  const state = useParsedText<number[]>(
    { value, onChange },
    (ports) => ports.join(", "),
    (text) => {
      const ports = text
        .split(/[\s,;]+/)
        .flatMap((word) => (word ? Number(word.replace(/^(localhost|127\.0\.0\.1)?:/i, "")) : []));
      const fits = ports.every((port) => Number.isInteger(port) && port >= min && port <= max);
      return fits ? { value: ports } : { problem: t("form.wholeBetween", { min, max }) };
    },
  );
  return <ParsedInput mono {...state} {...rest} />;
}

/** One item a line. */
export function LinesField({ value, onChange, ...rest }: Omit<TextAreaProps, keyof Value<string>> & Value<string[]>) {
  const { text, onType } = useParsedText(
    { value, onChange },
    (lines) => lines.join("\n"),
    (typed) => ({ value: typed.split("\n").flatMap((line) => line.trim() || []) }),
  );
  return <TextArea mono rows={2} spellCheck={false} value={text} onChange={onType} {...rest} />;
}
