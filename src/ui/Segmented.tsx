import { RadioGroup } from "radix-ui";
import type { Choice, Value } from "./Field";

/** One of a few choices, all in view. */
export function Segmented<T extends string>({
  label,
  choices,
  value,
  onChange,
}: Value<T> & { label: string; choices: Choice<T>[] }) {
  return (
    <RadioGroup.Root
      aria-label={label}
      orientation="horizontal"
      value={value}
      onValueChange={(chosen) => onChange(chosen as T)}
      className="inline-flex w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {choices.map((choice) => (
        <RadioGroup.Item
          key={choice.value}
          value={choice.value}
          className="h-6 whitespace-nowrap rounded px-2.5 font-medium text-muted text-xs hover:text-ink aria-checked:bg-raised aria-checked:text-ink aria-checked:shadow-sm dark:aria-checked:bg-line-strong"
        >
          {choice.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
