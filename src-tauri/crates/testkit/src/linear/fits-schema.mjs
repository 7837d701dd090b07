// Checks the queries, variables and answers on stdin against Linear's schema.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { buildSchema, executeSync, getOperationAST, getVariableValues, parse, validate } from "graphql";

const input = JSON.parse(readFileSync(0, "utf8"));
const schema = buildSchema(readFileSync(input.schema, "utf8"));
const documents = new Map();
const faults = new Set();

// Running a query again over its recorded answer finds each value of the wrong type, and each forbidden null.
const fieldResolver = (source, _arguments, _context, { path }) => source[path.key];

for (const { query, variables, data } of input.exchanges) {
  const report = (errors = []) => {
    for (const { message } of errors) faults.add(`${message}\n  in ${query.slice(0, 300)}`);
  };
  if (!documents.has(query)) {
    documents.set(query, parse(query));
    report(validate(schema, documents.get(query)));
  }
  const document = documents.get(query);
  report(getVariableValues(schema, getOperationAST(document).variableDefinitions, variables ?? {}).errors);
  if (data) report(executeSync({ schema, document, rootValue: data, variableValues: variables, fieldResolver }).errors);
}
assert.ok(input.exchanges.length > 0, "no query was made");
process.stderr.write([...faults].join("\n"));
process.exitCode = faults.size === 0 ? 0 : 1;
