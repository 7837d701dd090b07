import { fireEvent, render, waitFor } from "@testing-library/react";
import { useLayoutEffect } from "react";
import { expect, test, vi } from "vitest";
import { useCommands } from "./commands";

function View({ keys, run = () => {} }: { keys: string; run?: () => void }) {
  useCommands("View", [{ label: keys, keys, run }]);
  return null;
}

function PressedAtOnce({ run }: { run: () => void }) {
  useLayoutEffect(() => void window.dispatchEvent(new KeyboardEvent("keydown", { key: "k", ctrlKey: true })), []);
  return <View keys="$mod+k" run={run} />;
}

// This one comes first, since a window starts only once.
test("a shortcut that is pressed while the window starts runs once its view is there, and a plain key does not", async () => {
  const [palette, apply] = [vi.fn(), vi.fn()];
  fireEvent.keyDown(window, { key: "a" });
  fireEvent.keyDown(window, { key: "k", ctrlKey: true });
  render(
    <>
      <View keys="a" run={apply} />
      <View keys="$mod+k" run={palette} />
    </>,
  );
  await waitFor(() => expect(palette).toHaveBeenCalledOnce());
  expect(apply).not.toHaveBeenCalled();
});

test("a key works from the moment that its view is on the screen", () => {
  const run = vi.fn();
  render(<PressedAtOnce run={run} />);
  expect(run).toHaveBeenCalledOnce();
});

test("a view that loads in the middle of a sequence neither breaks it nor takes its last key", () => {
  const [go, toggle] = [vi.fn(), vi.fn()];
  vi.useFakeTimers();
  render(<View keys="g t" run={go} />);
  fireEvent.keyDown(window, { key: "g" });
  render(<View keys="t" run={toggle} />);
  fireEvent.keyDown(window, { key: "t" });
  vi.useRealTimers();
  expect([go.mock.calls.length, toggle.mock.calls.length]).toEqual([1, 0]);
});

test("a letter's shortcut works on a Russian layout, and follows the letter on a Latin one", () => {
  const run = vi.fn();
  render(<View keys="a" run={run} />);
  fireEvent.keyDown(window, { key: "ф", code: "KeyA" });
  expect(run).toHaveBeenCalledOnce();
  fireEvent.keyDown(window, { key: "q", code: "KeyA" });
  expect(run).toHaveBeenCalledOnce();
});
