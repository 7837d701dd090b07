import { type ReactNode, useEffect, useState } from "react";

/** Draws its children just after the view's first frame, so that they don't delay it. */
export function Later({ children }: { children: ReactNode }) {
  const [isDue, setDue] = useState(false);
  useEffect(() => {
    const frame = requestAnimationFrame(() => setTimeout(() => setDue(true)));
    return () => cancelAnimationFrame(frame);
  }, []);
  return isDue && children;
}
