// A plan as the user edits it. Subtasks name each other by their place in the list.
import type { PlannedSubtask } from "@/api/bindings";

export type Subtask = Required<PlannedSubtask>;

export const editable = ({ title, body = "", depends_on = [] }: PlannedSubtask): Subtask => ({
  title,
  body,
  depends_on,
});

/** Removes a subtask. Those after it move up, and the dependencies are renumbered. */
export function without(plan: Subtask[], removed: number): Subtask[] {
  return plan.toSpliced(removed, 1).map((subtask) => ({
    ...subtask,
    depends_on: subtask.depends_on
      .filter((place) => place !== removed)
      .map((place) => (place > removed ? place - 1 : place)),
  }));
}

/** Whether one subtask is, or waits for, the other. Making the other depend on it would then close a circle. */
export function leadsTo(plan: Subtask[], from: number, to: number): boolean {
  const reached = new Set([from]);
  for (const place of reached) for (const next of plan[place]?.depends_on ?? []) reached.add(next);
  return reached.has(to);
}
