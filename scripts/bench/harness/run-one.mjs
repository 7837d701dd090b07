// Runs one benchmark: a module whose default export is an async generator of rows, made by figures.mjs.
import { promisify } from "node:util";

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
const { default: benchmark } = await import(`../${process.argv[2]}.mjs`);
for await (const row of benchmark()) await promisify(process.send.bind(process))(row);
process.exit(0);
