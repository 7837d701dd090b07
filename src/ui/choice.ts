import { useSearchParams } from "react-router";
import type { Value } from "./Field";

/** One of a few choices, kept in the address so that going back finds it again. The first is the default. */
export function useChoiceInAddress<T extends string>(key: string, choices: readonly [T, ...T[]]): Value<T> {
  const [params, setParams] = useSearchParams();
  return {
    value: choices.find((choice) => choice === params.get(key)) ?? choices[0],
    onChange: (chosen) => setParams({ [key]: chosen }, { replace: true }),
  };
}
