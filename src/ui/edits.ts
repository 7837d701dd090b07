import { useMutation } from "@tanstack/react-query";
import { useState } from "react";

/**
 * A form over something stored. Only what the user edited is stored here, so a change made elsewhere, such as from the
 * terminal, shows in the other fields and is not written over.
 */
export function useEdits<T extends object>(stored: T, store: (value: T) => Promise<unknown>) {
  const [edits, setEdits] = useState<Partial<T>>({});
  const value = { ...stored, ...edits };
  const save = useMutation({
    mutationFn: (_sent: Partial<T>) => store(value),
    onSuccess: (_, sent) => setEdits((now) => (now === sent ? {} : now)),
  });
  const field = <K extends keyof T>(key: K) => ({
    value: value[key],
    onChange: (edited: T[K]) => {
      setEdits((before) => ({ ...before, [key]: edited }));
      if (save.isError) save.reset();
    },
  });
  const changed = JSON.stringify(value) !== JSON.stringify(stored);
  return { value, field, form: { changed, state: save, onSubmit: () => save.mutate(edits) } };
}
