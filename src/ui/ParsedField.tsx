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

type Range = { min?: number; max?: number; decimals?: boolean };
type NumberProps<T> = Labelled & Value<T> & Range & { placeholder?: string };

function useNumberParser({ min = 0, max = 1_000_000, decimals }: Range) {
  const { t } = useTranslation();
  return (text: string): Parsed<number> => {
    const value = Number(text.trim().replace(",", ".") || Number.NaN);
    const fits = value >= min && value <= max && (decimals || Number.isInteger(value));
    return fits ? { value } : { problem: t(decimals ? "form.numberBetween" : "form.wholeBetween", { min, max }) };
  };
}

export function NumberField({ value, onChange, min, max, decimals, ...rest }: NumberProps<number>) {
  const parse = useNumberParser({ min, max, decimals });
  return <ParsedInput inputMode="decimal" {...useParsedText({ value, onChange }, String, parse)} {...rest} />;
}

/** Left empty, its value is null. */
export function OptionalNumberField({ value, onChange, min, max, decimals, ...rest }: NumberProps<number | null>) {
  const parse = useNumberParser({ min, max, decimals });
  const state = useParsedText<number | null>(
    { value, onChange },
    (number) => String(number ?? ""),
    (text) => (text.trim() ? parse(text) : { value: null }),
  );
  return <ParsedInput inputMode="decimal" {...state} {...rest} />;
}

/** Timeouts are stored in seconds and typed in minutes. */
export const minutes = {
  range: { min: 0.01, max: 24 * 60, decimals: true },
  of: (seconds: number) => Math.round(seconds / 0.6) / 100,
  toSeconds: (count: number) => Math.round(count * 60),
};

export function MinutesField({ value, onChange, ...rest }: Labelled & Value<number>) {
  return (
    <NumberField
      value={minutes.of(value)}
      onChange={(count) => onChange(minutes.toSeconds(count))}
      {...minutes.range}
      {...rest}
    />
  );
}

/** Arguments of a program, with a shell's quoting. */
export function WordsField({ value, onChange, ...rest }: Labelled & Value<string[]>) {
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

/** One item a line. */
export function LinesField({ value, onChange, ...rest }: Omit<TextAreaProps, keyof Value<string>> & Value<string[]>) {
  const { text, onType } = useParsedText(
    { value, onChange },
    (lines) => lines.join("\n"),
    (typed) => ({ value: typed.split("\n").flatMap((line) => line.trim() || []) }),
  );
  return <TextArea mono rows={2} spellCheck={false} value={text} onChange={onType} {...rest} />;
}
