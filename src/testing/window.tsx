// Renders part of the interface on the real bindings, with the test answering in the engine's place.
import { QueryClientProvider } from "@tanstack/react-query";
import { mockIPC } from "@tauri-apps/api/mocks";
import { render } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { type ReactNode, useState } from "react";
import { createMemoryRouter, RouterProvider } from "react-router";
import { createQueryClient, refreshOnEvents } from "@/api/events";
import type { Value } from "@/ui/Field";

/** Answers by command name. A function is called with the command's arguments. */
export type Answers = Record<string, unknown>;

export async function show(element: ReactNode, answers: Answers = {}) {
  const calls: [string, unknown][] = [];
  mockIPC(
    (command, payload) => {
      calls.push([command, payload]);
      if (!(command in answers)) throw new Error(`The test has no answer for ${command}.`);
      const answer = answers[command];
      return typeof answer === "function" ? answer(payload) : answer;
    },
    { shouldMockEvents: true },
  );
  const client = createQueryClient();
  await refreshOnEvents(client);
  const view = render(
    <QueryClientProvider client={client}>
      <RouterProvider router={createMemoryRouter([{ path: "*", element }])} />
    </QueryClientProvider>,
  );
  const sent = (name: string) => calls.filter(([command]) => command === name).map(([, payload]) => payload);
  return { ...view, user: userEvent.setup({ delay: null }), sent };
}

function Holder<T>({ initial, control }: { initial: T; control: (props: Value<T>) => ReactNode }) {
  const [value, onChange] = useState(initial);
  return control({ value, onChange });
}

/** Holds a control's value, as a form would. `current()` reads it. */
export function controlled<T>(initial: T, control: (props: Value<T>) => ReactNode) {
  let latest = initial;
  const watched = (props: Value<T>) => {
    latest = props.value;
    return control(props);
  };
  return { element: <Holder initial={initial} control={watched} />, current: () => latest };
}
