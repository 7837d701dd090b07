// A step's log: what was stored when the view opened, and what has streamed in since.
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { type Activity, events, type LogBatch } from "@/api/bindings";
import { useEvent } from "@/api/events";
import { queries } from "@/api/queries";

/** A run can print without end, and the window keeps only this much of what it streams. */
const MOST_STREAMED_BATCHES = 2000;

export type LogLine = { key: string; activity: Activity };

/** In order and with each batch once, although the two sources overlap. */
export function mergeLog(stored: LogBatch[], streamed: LogBatch[]): LogLine[] {
  const batches = new Map([...stored, ...streamed].map((batch) => [batch.id, batch]));
  return [...batches.values()]
    .sort((a, b) => a.id - b.id)
    .flatMap(({ id, activities }) => activities.map((activity, index) => ({ key: `${id}.${index}`, activity })));
}

export function useStepLog(stepId: string) {
  const [streamed, setStreamed] = useState<LogBatch[]>([]);
  const listening = useEvent(events.ticketProcessingProgress, ({ step_id, batch }) => {
    if (step_id === stepId) setStreamed((before) => [...before, batch].slice(-MOST_STREAMED_BATCHES));
  });
  // Reading only once it listens leaves no gap between the two.
  const stored = useQuery({ ...queries.stepLog(stepId), enabled: listening });
  const lines = useMemo(() => mergeLog(stored.data ?? [], streamed), [stored.data, streamed]);
  return { stored, lines };
}
