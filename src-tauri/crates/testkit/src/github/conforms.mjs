// Checks the exchanges on stdin against GitHub's OpenAPI description, and prints the operations that they used.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

// The description leaves out most redirects and refusals, so an undeclared one is not a fault.
const UNDECLARED = [301, 307, 403, 404];

const require = createRequire(import.meta.url);
const exchanges = JSON.parse(readFileSync(0, "utf8"));
const file = require.resolve("@octokit/openapi/generated/api.github.com.json");

// OpenAPI 3.0 says `nullable` where JSON Schema has a null type.
const description = JSON.parse(readFileSync(file, "utf8"), (_, value) => {
  if (typeof value?.nullable !== "boolean") return value;
  const { nullable, ...schema } = value;
  return nullable ? { anyOf: [{ type: "null" }, schema] } : schema;
});
const Ajv = require("ajv");
const options = { strict: false, validateFormats: false, validateSchema: false, inlineRefs: false };
const ajv = new Ajv(options).addSchema({ components: { schemas: description.components.schemas } }, "github");
const validators = new Map();

const followed = (part) =>
  part?.$ref
    ? part.$ref
        .split("/")
        .slice(1)
        .reduce((at, key) => at[key], description)
    : part;
const schemaOf = (part) => followed(part)?.content?.["application/json"]?.schema;

function faultsOf(schema, value, what) {
  if (!validators.has(schema)) {
    validators.set(schema, ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"github#/'))));
  }
  const validate = validators.get(schema);
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
}

function operationFor({ method, path }) {
  const fits = (template) => new RegExp(`^${template.replace(/\{[^}]+\}/g, "[^/]+")}$`).test(path);
  const mostLiteral = (a, b) => a.split("{").length - b.split("{").length;
  const [template] = Object.keys(description.paths).filter(fits).sort(mostLiteral);
  return description.paths[template]?.[method.toLowerCase()];
}

function queryFaults(operation, query) {
  return Object.entries(query).flatMap(([name, text]) => {
    const schema = followed(operation.parameters?.map(followed).find((known) => known.name === name)?.schema);
    if (!schema) return [`no parameter ${name}`];
    return faultsOf(schema, schema.type === "integer" ? Number(text) : text, name);
  });
}

function requestFaults(operation, request) {
  if (request === null) return [];
  const schema = schemaOf(operation.requestBody);
  const known = [schema, ...(schema.oneOf ?? schema.anyOf ?? [])].flatMap((form) => Object.keys(form.properties ?? {}));
  const unknown = Object.keys(request).filter((field) => !known.includes(field));
  return [...unknown.map((field) => `no field ${field}`), ...faultsOf(schema, request, "request")];
}

function responseFaults(operation, { status, response }) {
  if (!operation.responses[status]) return UNDECLARED.includes(status) ? [] : [`no status ${status}`];
  const schema = schemaOf(operation.responses[status]);
  return schema ? faultsOf(schema, response, `answer ${status}`) : [];
}

const [seen, faults] = [new Set(), new Set()];
for (const exchange of exchanges) {
  const operation = operationFor(exchange);
  if (!operation) {
    faults.add(`${exchange.method} ${exchange.path}: no such operation`);
    continue;
  }
  seen.add(operation.operationId);
  const found = [
    ...queryFaults(operation, exchange.query),
    ...requestFaults(operation, exchange.request),
    ...responseFaults(operation, exchange),
  ];
  for (const fault of found) faults.add(`${operation.operationId}: ${fault}`);
}
process.stdout.write(JSON.stringify([...seen].sort()));
process.stderr.write([...faults].join("\n"));
process.exitCode = faults.size === 0 ? 0 : 1;
