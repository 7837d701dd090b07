import { useCallback, useLayoutEffect, useRef } from "react";

/** A function that never changes and always runs the latest `handler`, so that it draws no memoised child again. */
export function useStable<Args extends unknown[]>(handler: (...args: Args) => void) {
  const latest = useRef(handler);
  useLayoutEffect(() => {
    latest.current = handler;
  });
  return useCallback((...args: Args) => latest.current(...args), []);
}
