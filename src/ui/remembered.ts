// The user's place in each view: a cursor, a selection, a scroll position. It is kept until the window closes.
import { useSyncExternalStore } from "react";

const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const recall = <T>(key: string) => values.get(key) as T | undefined;

export function remember<T>(key: string, value: T) {
  values.set(key, value);
  for (const listener of listeners) listener();
}

export function useRemembered<T>(key: string): [T | undefined, (value: T) => void] {
  return [useSyncExternalStore(subscribe, () => recall<T>(key)), (value) => remember(key, value)];
}

export const forgetAll = () => values.clear();
