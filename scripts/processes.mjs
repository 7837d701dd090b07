// What a process costs, from /proc.
import { readdirSync, readFileSync } from "node:fs";

const threads = (pid) => unlessEnded(() => readdirSync(`/proc/${pid}/task`), []).map((id) => `/proc/${pid}/task/${id}`);

const read = (file) => unlessEnded(() => readFileSync(file, "utf8"), "");

/** Returns `empty` for a thread or a process that has just ended. */
function unlessEnded(readProc, empty) {
  try {
    return readProc();
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return empty;
    throw error;
  }
}

export const nameOf = (pid) => read(`/proc/${pid}/comm`);

function megabytes(file, key) {
  const kibibytes = read(file).match(new RegExp(`^${key}:\\s+(\\d+) kB`, "m"))?.[1] ?? 0;
  return (kibibytes * 1024) / 1e6;
}

export const residentMegabytes = (pid) => megabytes(`/proc/${pid}/smaps_rollup`, "Rss");
export const anonymousMegabytes = (pid) => megabytes(`/proc/${pid}/smaps_rollup`, "Anonymous");
export const peakMegabytes = (pid) => megabytes(`/proc/${pid}/status`, "VmHWM");

/** A process and all below it. */
export function family(pid) {
  const children = threads(pid).flatMap((thread) => read(`${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(family)];
}

/** The memory of a family, in which a page that n processes share counts for 1/n in each (PSS). */
export const familyMegabytes = (pid) =>
  family(pid).reduce((sum, member) => sum + megabytes(`/proc/${member}/smaps_rollup`, "Pss"), 0);

/** Returns a function that gives the percentage of one core that these processes have used since. */
export function watchCpu(pids) {
  const nanoseconds = () =>
    new Map(pids.flatMap(threads).map((thread) => [thread, Number(read(`${thread}/schedstat`).split(" ")[0])]));
  const [start, before] = [performance.now(), nanoseconds()];
  return () => {
    const used = [...nanoseconds()].reduce(
      (sum, [thread, now]) => sum + Math.max(now - (before.get(thread) ?? 0), 0),
      0,
    );
    return (100 * used) / 1e6 / (performance.now() - start);
  };
}
