// A step's log: what was stored when the view opened, and what has streamed in since.
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { type Activity, events, type LogBatch } from "@/api/bindings";
import { useEvent } from "@/api/events";
import { queries } from "@/api/queries";

/** A run can print without end, and the window keeps only this much of what it streams. */
const MOST_STREAMED_LINES = 10_000;

type LogLine = { key: string; activity: Activity };

/** In order and with each batch once, although the two sources overlap. */
export function mergeLog(stored: LogBatch[], streamed: LogBatch[]): LogLine[] {
  const batches = new Map([...stored, ...streamed].map((batch) => [batch.id, batch]));
  return [...batches.values()]
    .sort((a, b) => a.id - b.id)
    .flatMap(({ id, activities }) => activities.map((activity, index) => ({ key: `${id}.${index}`, activity })));
}

export function plainLines(lines: LogLine[]): string[] {
  const plain = (activity: Activity) => {
    switch (activity.type) {
      case "tool_call":
        return `> ${activity.tool} ${activity.input}`;
      case "edit":
        return `> ${activity.path}`;
      case "denial":
        return `! ${activity.tool}: ${activity.reason}`;
      case "host_refused":
        return `! ${activity.host}`;
      default:
        return activity.text;
    }
  };
  return lines.flatMap(({ activity }) => plain(activity).split("\n"));
}

function latest(batches: LogBatch[]): LogBatch[] {
  let room = MOST_STREAMED_LINES;
  const oldest = batches.findLastIndex(({ activities }) => {
    room -= activities.length;
    return room <= 0;
  });
  return batches.slice(Math.max(oldest, 0));
}

export function useStepLog(stepId: string) {
  const [streamed, setStreamed] = useState<LogBatch[]>([]);
  const listening = useEvent(events.ticketProcessingProgress, ({ step_id, batch }) => {
    if (step_id === stepId) setStreamed((before) => latest([...before, batch]));
  });
  // Reading only once it listens leaves no gap between the two.
  const stored = useQuery({ ...queries.stepLog(stepId), enabled: listening });
  const lines = useMemo(() => mergeLog(stored.data ?? [], streamed), [stored.data, streamed]);
  return { stored, lines };
}
