import { useSyncExternalStore } from "react";

/** From this width, a list has all its columns and a diff has two sides. */
export const WIDE_WINDOW = 1200;

function subscribe(listener: () => void) {
  window.addEventListener("resize", listener);
  return () => window.removeEventListener("resize", listener);
}

/** Whether the window has at least this width, in pixels. */
export const useWindowFits = (width: number) => useSyncExternalStore(subscribe, () => window.innerWidth >= width);
