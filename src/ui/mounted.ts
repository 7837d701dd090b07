import { useEffect, useRef } from "react";

/** Tells whether the component is still mounted, for work that may end after its dialog has closed. */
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
