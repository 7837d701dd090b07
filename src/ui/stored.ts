import { useMemo, useSyncExternalStore } from "react";

const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** State that is kept after the window closes, shared by every component that uses its key. Setting null deletes it. */
export function useStored<T>(key: string): [T | null, (value: T | null) => void] {
  const text = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  const value = useMemo(() => (text === null ? null : (JSON.parse(text) as T)), [text]);
  const store = (next: T | null) => {
    if (next === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(next));
    for (const listener of listeners) listener();
  };
  return [value, store];
}
