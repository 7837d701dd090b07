// Facts about workers that several views need.
import type { OrchaiError, Step, WorkerAccess } from "./bindings";

/** The most agents, tickets or jobs of one worker that the engine runs at once. */
export const MOST_AT_ONCE = 1000;

/** Where a worker is: its SSH destination, or its context and namespace. */
export function addressOf(access: WorkerAccess): string {
  if (access.kind === "ssh") return access.destination;
  return access.namespace ? `${access.context}/${access.namespace}` : access.context;
}

export const isWorkerError = (error: OrchaiError | null) =>
  error?.code === "worker_unavailable" || error?.code === "worker_unsupported" || error?.code === "job_lost";

/** The step stopped because its worker can't run jobs now. The engine starts it again by itself. */
export const waitsForWorker = ({ status, error }: Step) =>
  status === "deferred" && error?.code === "worker_unavailable";
