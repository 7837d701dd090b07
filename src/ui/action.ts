import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { toError } from "@/api/error";

export function showError(error: unknown) {
  const { message, hint } = toError(error);
  toast.error(message, { description: hint, duration: 20_000 });
}

/** Runs a command for a button outside any form, and shows its error in a toast. */
export function useAction<Result, Input = void>(run: (input: Input) => Promise<Result>) {
  return useMutation({ mutationFn: (input: Input) => run(input), onError: showError });
}
