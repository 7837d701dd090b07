import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Choice } from "@/api/bindings";
import { errorText } from "@/api/error";
import { queries } from "@/api/queries";
import { useDebounced } from "@/ui/clock";
import type { Value } from "@/ui/Field";
import { Picker } from "@/ui/Picker";

type Props = Value<Choice[]> & {
  choices: Choice[];
  multiple: boolean;
  /** Adds the users of this site whose name matches what is typed. */
  usersOf?: string;
  /** Offers what is typed as a value. */
  typed?: boolean;
  placeholder: string;
  id?: string;
  "aria-label"?: string;
};

// The list wants a value that is not empty, and the empty id is a real one.
const toOption = ({ id, label }: Choice) => ({ value: `id:${id}`, label });

/** Picks values of a tracker's field. */
export function ChoicePicker({ value, onChange, choices, multiple, usersOf, typed, ...rest }: Props) {
  const { t } = useTranslation();
  const [search, setSearch] = useState("");
  const debounced = useDebounced(search.trim());
  const users = useQuery({ ...queries.users(usersOf ?? "", debounced), enabled: !!usersOf && debounced !== "" });
  const literal = typed && search.trim() ? [{ id: search.trim(), label: search.trim() }] : [];
  // Values that the tracker no longer lists stay on offer, so that they can be taken off.
  const offered = new Map(
    [...literal, ...choices, ...(users.data ?? []), ...value].map((choice) => [choice.id, choice]),
  );
  const found = new Set(users.data?.map(({ id }) => id));
  const pick = (option: { value: string }) => {
    const choice = offered.get(option.value.slice("id:".length));
    if (!choice) return;
    const others = value.filter(({ id }) => id !== choice.id);
    if (!multiple) onChange([choice]);
    else onChange(others.length < value.length ? others : [...value, choice]);
  };
  const usersHint = users.error ? errorText(users.error) : t(users.isFetching ? "common.loading" : "filter.findUsers");
  return (
    <Picker
      choices={[...offered.values()].map((choice) => ({ ...toOption(choice), found: found.has(choice.id) }))}
      selected={value.map(toOption)}
      multiple={multiple}
      onPick={pick}
      onSearch={setSearch}
      empty={usersOf && usersHint}
      {...rest}
    />
  );
}
