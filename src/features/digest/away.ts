// Knows when the user comes back, which is when the digest is shown.
import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import { commands, type Digest } from "@/api/bindings";
import { queries } from "@/api/queries";
import { useRemembered } from "@/ui/remembered";

/** With no key or click for this long, the user is away. */
const AWAY_MS = 10 * 60_000;
const RECORD_EVERY_MS = 30_000;

export const groups = [
  "fixes",
  "questions",
  "no_change",
  "errors",
  "pull_requests",
  "finished",
] satisfies (keyof Digest)[];

/** `digest` is what happened while the user was away. It is undefined if nothing did, and once they have closed it. */
export function useDigest() {
  const [isPresent = false, setPresent] = useRemembered<boolean>("present");
  const { data, isFetching } = useQuery({ ...queries.digest(), enabled: !isPresent });
  const hasNews = !isPresent && data && groups.some((group) => data[group].length > 0);
  return { digest: hasNews ? data : undefined, isKnown: isPresent || !isFetching, setPresent };
}

/** Records that the user is looking, so that the next digest starts when they stop. */
export function useLastLook() {
  const { digest, isKnown, setPresent } = useDigest();
  const times = useRef({ input: Date.now(), recorded: 0 });
  const isAway = () => Date.now() - times.current.input > AWAY_MS;
  const noticeAbsence = useEffectEvent(() => isAway() && setPresent(false));
  const noticeInput = useEffectEvent(() => {
    const [wasAway, now] = [isAway(), Date.now()];
    times.current.input = now;
    if (wasAway) return setPresent(false);
    if (digest || !isKnown) return;
    setPresent(true);
    if (now - times.current.recorded < RECORD_EVERY_MS) return;
    times.current.recorded = now;
    // If this fails, the next digest only starts earlier.
    commands.markDigestSeen().catch(() => {});
  });
  useEffect(() => {
    const ended = new AbortController();
    const { signal } = ended;
    for (const name of ["keydown", "pointerdown"]) window.addEventListener(name, () => noticeInput(), { signal });
    const timer = setInterval(() => noticeAbsence(), RECORD_EVERY_MS);
    return () => {
      ended.abort();
      clearInterval(timer);
    };
  }, []);
}
