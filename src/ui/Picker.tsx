import clsx from "clsx";
import { Command } from "cmdk";
import { Check, ChevronsUpDown } from "lucide-react";
import { Popover } from "radix-ui";
import { type ComponentProps, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Choice } from "./Field";
import { fold } from "./fold";

const MOST_SHOWN = 50;

/** A choice in the list. One that a search `found` is always shown, even if its label doesn't match what is typed. */
type PickerChoice = Choice & { detail?: string; found?: boolean };

type Props = Pick<ComponentProps<"button">, "id" | "aria-label" | "aria-describedby" | "className" | "disabled"> & {
  choices: PickerChoice[];
  selected: Choice[];
  /** Called for a choice that is already selected too. */
  onPick: (choice: Choice) => void;
  placeholder: string;
  /** Stays open after a pick. */
  multiple?: boolean;
  /** For lists whose choices depend on what is typed. */
  onSearch?: (text: string) => void;
  /** Shown when no choice is. */
  empty?: string;
};

/** A list to search in, of any length. */
export function Picker({
  choices,
  selected,
  onPick,
  placeholder,
  multiple,
  onSearch,
  empty,
  className,
  ...rest
}: Props) {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const folded = useMemo(() => choices.map(({ label, detail }) => fold(`${label} ${detail ?? ""}`)), [choices]);
  const wanted = fold(search);
  const matches = choices.filter(({ found }, index) => found || folded[index]?.includes(wanted));
  const type = (text: string) => {
    setSearch(text);
    onSearch?.(text);
  };
  const pick = ({ value, label }: Choice) => {
    onPick({ value, label });
    type("");
    setOpen(multiple === true);
  };
  return (
    <Popover.Root modal open={open} onOpenChange={setOpen}>
      <Popover.Trigger role="combobox" className={clsx("control flex min-w-0 items-center gap-2", className)} {...rest}>
        <span className="flex min-w-0 flex-1 flex-wrap gap-1">
          {selected.length === 0 && <span className="truncate text-faint">{placeholder}</span>}
          {selected.map(({ value, label }) => (
            <span key={value} className={clsx("truncate", multiple && "rounded bg-hover px-1.5")}>
              {label}
            </span>
          ))}
        </span>
        <ChevronsUpDown className="text-faint" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={placeholder}
          align="start"
          sideOffset={4}
          className="floating w-(--radix-popover-trigger-width) min-w-60"
        >
          <Command shouldFilter={false} label={t("picker.search")}>
            <Command.Input
              value={search}
              onValueChange={type}
              placeholder={t("picker.search")}
              className="h-8 w-full border-b px-3 outline-none placeholder:text-faint"
            />
            <Command.List label={placeholder} className="max-h-60 overflow-y-auto p-1">
              <Command.Empty className="px-2 py-3 text-faint">{empty ?? t("picker.nothing")}</Command.Empty>
              {matches.slice(0, MOST_SHOWN).map((choice) => {
                const chosen = selected.some(({ value }) => value === choice.value);
                return (
                  <Command.Item
                    key={choice.value}
                    value={choice.value}
                    aria-checked={chosen}
                    onSelect={() => pick(choice)}
                    className="flex h-7 cursor-default items-center gap-2 rounded px-2 aria-selected:bg-hover"
                  >
                    <Check className={clsx("text-accent-ink", !chosen && "invisible")} />
                    <span className="truncate">{choice.label}</span>
                    {choice.detail && (
                      <span aria-hidden className="ml-auto truncate text-faint text-xs">
                        {choice.detail}
                      </span>
                    )}
                  </Command.Item>
                );
              })}
            </Command.List>
            {matches.length > MOST_SHOWN && (
              <p className="border-t px-3 py-1.5 text-faint text-xs">
                {t("picker.more", { count: matches.length - MOST_SHOWN })}
              </p>
            )}
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
