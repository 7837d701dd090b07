import { act, screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import { events, type LogBatch } from "@/api/bindings";
import { show } from "@/testing/window";
import { mergeLog, useStepLog } from "./log";

const batch = (id: number, ...texts: string[]): LogBatch => ({
  id,
  activities: texts.map((text) => ({ type: "output", text })),
});

test("stored and streamed batches merge in order, each once", () => {
  const lines = mergeLog([batch(9, "a", "b"), batch(10, "c")], [batch(11, "c"), batch(10, "c")]);
  expect(lines.map(({ activity }) => activity)).toEqual(batch(0, "a", "b", "c", "c").activities);
  expect(new Set(lines.map(({ key }) => key)).size).toBe(4);
});

function Log() {
  return <output>{useStepLog("step").lines.map(({ activity }) => ("text" in activity ? activity.text : ""))}</output>;
}

test("output that streams in while the stored log is being read is kept, and another step's is not", async () => {
  let answer = (_: LogBatch[]) => {};
  const { sent } = await show(<Log />, { get_step_log: () => new Promise((resolve) => (answer = resolve)) });
  await waitFor(() => expect(sent("get_step_log")).toHaveLength(1));
  const stream = (step_id: string, batch: LogBatch) =>
    act(() => events.ticketProcessingProgress.emit({ ticket_id: "ticket", step_id, output_chunk: "", batch }));
  await stream("step", batch(2, "b"));
  await stream("other", batch(3, "x"));
  await stream("step", batch(4, "c"));
  answer([batch(1, "a"), batch(2, "b")]);
  await waitFor(() => expect(screen.getByRole("status").textContent).toBe("abc"));
});
