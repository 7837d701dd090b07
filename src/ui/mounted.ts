import { useEffect, useRef } from "react";

/** Lets work that outlasts a dialog tell whether anyone still sees its result there. */
export function useMounted() {
  const mounted = useRef(false);
  useEffect(() => {
    mounted.current = true;
    return () => {
      mounted.current = false;
    };
  }, []);
  return mounted;
}
