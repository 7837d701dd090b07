import type { ComponentProps } from "react";
import { useAction } from "./action";
import { Button } from "./Button";

/** A button that runs a command, and is busy until that ends. */
export function ActionButton({ run, ...rest }: ComponentProps<typeof Button> & { run: () => Promise<unknown> }) {
  const action = useAction(run);
  return <Button busy={action.isPending} onClick={() => action.mutate()} {...rest} />;
}
