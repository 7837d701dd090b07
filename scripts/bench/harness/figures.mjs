// From samples to the rows of the table. Every figure is a median.

/** The most that ten times the data may cost, where the cost should not grow and where it may grow in proportion. */
export const FLAT = 1.5;
export const LINEAR = 10;

export function median(samples) {
  const sorted = [samples].flat().sort((a, b) => a - b);
  if (sorted.length === 0 || !sorted.every(Number.isFinite)) throw new Error(`These are no samples: ${sorted}`);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** How many milliseconds `work` takes. */
export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The results of `runs` calls of `sample`, one after the other. */
export async function repeat(runs, sample) {
  const samples = [];
  for (let run = 0; run < runs; run++) samples.push(await sample(run));
  return samples;
}

export function amount(value, unit = "") {
  const digits = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: value < 1 ? 2 : 3 };
  return `${value.toLocaleString("en", digits)}${["", "%", "×"].includes(unit) ? "" : " "}${unit}`;
}

/** A row for samples that must stay within `atMost`, or that are only reported. */
export function figure(measure, samples, { unit, atMost } = {}) {
  const value = median(samples);
  return { measure, result: amount(value, unit), ...verdict(value, atMost, unit) };
}

/** A row for samples against those of a baseline, which `against` names. `atMost` bounds their ratio. */
export function ratio(measure, samples, { baseline, against, unit, atMost }) {
  const [ours, theirs] = [median(samples), median(baseline)];
  return {
    measure,
    result: `${amount(ours / theirs, "×")} (${amount(ours, unit)})`,
    baseline: `${against}: ${amount(theirs, unit)}`,
    ...verdict(ours / theirs, atMost, "×"),
  };
}

/** A row for the time of `work` on the second of `sizes`, which is ten times the first. They take turns. */
export async function tenfold(measure, sizes, atMost, work, runs = 5) {
  const [small, large] = [[], []];
  for (let run = 0; run < runs; run++) {
    small.push(await time(() => work(sizes[0])));
    large.push(await time(() => work(sizes[1])));
  }
  return ratio(measure, large, { baseline: small, against: "a tenth", unit: "ms", atMost });
}

function verdict(value, atMost, unit) {
  return atMost === undefined ? {} : { target: amount(atMost, unit), met: value <= atMost };
}

export function table(rows) {
  const lines = rows.map(({ measure, result, baseline = "", target = "", met }) => [
    ...[measure, result, baseline, target],
    met === undefined ? "" : met ? "yes" : "**no**",
  ]);
  const header = ["Measure", "Result", "Baseline", "At most", "Met"];
  return [header, header.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
