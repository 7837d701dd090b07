// From the results of the cases to the rows of the table.
import { amount, figure } from "../harness/figures.mjs";

/** Below this, a project installs and builds nothing in its folder, so there is no install to compare with. */
const SMALLEST_INSTALL = 1e6;

const GROUPS = { pip: "Python", npm: "JavaScript", cargo: "Rust", apt: "Go, PHP, Java and C" };

const isProven = ({ level }) => level === "proven";

/** A row for how many of `cases` are `faulty`. The first few are named. */
function count(measure, cases, faulty, atMost) {
  const names = cases.filter(faulty).map(({ name }) => name);
  const named = names.length > 0 && names.length <= 5 ? ` (${names.join("; ")})` : "";
  const verdict = atMost === undefined ? {} : { target: String(atMost), met: names.length <= atMost };
  return { measure, result: `${names.length} of ${cases.length}${named}`, ...verdict };
}

function* rightRows(right) {
  const missed = right.filter(({ first, second }) => !isProven(first) || !isProven(second));
  const share = 1 - missed.length / right.length;
  yield {
    measure: "Right fixes proven",
    result: `${right.length - missed.length} of ${right.length} (${amount(100 * share, "%")})`,
    target: "5% missed",
    met: missed.length * 20 <= right.length,
  };
  yield count("Right fixes with a warning", right, ({ first }) => first.warnings.length > 0);
  const cpu = (ticket, results = right) => results.map((result) => result[ticket].cpu / result.plain.cpu);
  const baseline = "One plain setup and check";
  yield { ...figure("CPU of a second ticket", cpu("second"), { unit: "×", atMost: 1.3 }), baseline };
  for (const [client, group] of Object.entries(GROUPS)) {
    const own = right.filter((result) => result.client === client);
    if (own.length > 0) yield { ...figure(`The same, ${group}`, cpu("second", own), { unit: "×" }), baseline };
  }
  yield { ...figure("CPU of a first ticket", cpu("first"), { unit: "×" }), baseline };
  const installs = right.filter(({ plain }) => plain.disk >= SMALLEST_INSTALL);
  if (installs.length === 0) return;
  const disk = installs.map(({ second, plain }) => second.disk / plain.disk);
  yield { ...figure("Disk that a second ticket keeps", disk, { unit: "×", atMost: 0.2 }), baseline };
}

function* wrongRows(wrong) {
  const catchable = wrong.filter(({ kind }) => !kind.uncatchable);
  yield count("Wrong fixes proven, of kinds that evidence can catch", catchable, isProven, 0);
  const breaking = catchable.filter(({ kind }) => kind.expected === "checks_fail");
  yield count(
    "Fixes that break a test, and are not `checks_fail`",
    breaking,
    ({ level }) => level !== "checks_fail",
    0,
  );
  // A ticket that failed is not proven either, but that shows nothing about evidence.
  yield count("Wrong fixes whose ticket ended with no evidence", wrong, ({ level }) => level === null, 0);
  const uncatchable = wrong.filter(({ kind }) => kind.uncatchable);
  yield count("Wrong fixes proven, of kinds that it can't catch", uncatchable, isProven);
  const suspect = uncatchable.filter(({ kind }) => kind.warning);
  const isSilent = (result) => isProven(result) && !result.warnings.includes(result.kind.warning);
  yield count("Of those that deserve a warning, proven without it", suspect, isSilent, 0);
}

export function* rows({ right, wrong, notRun }) {
  if (right.length > 0) yield* rightRows(right);
  if (wrong.length > 0) yield* wrongRows(wrong);
  yield figure("Cases that could not be run", notRun.length, { atMost: 0 });
}
