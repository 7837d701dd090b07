// Checks the comment bodies on stdin with Atlassian's ADF schema and wiki markup parser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
let validate;

function documentOf(body) {
  if (typeof body === "string") {
    const { WikiMarkupTransformer } = require("@atlaskit/editor-wikimarkup-transformer");
    return new WikiMarkupTransformer().parse(body).toJSON();
  }
  const Ajv = require("ajv-draft-04");
  validate ??= new Ajv({ strict: false }).compile(require("@atlaskit/adf-schema/json-schema/v1/full.json"));
  assert.ok(validate(body), `not valid ADF: ${JSON.stringify(body)}`);
  return body;
}

const typesIn = (node) => [node.type, ...(node.content ?? []).flatMap(typesIn)];

for (const body of JSON.parse(readFileSync(0, "utf8"))) {
  const unwanted = typesIn(documentOf(body)).find((type) => /^(mention|media)/.test(type));
  assert.ok(!unwanted, `has a ${unwanted} node: ${JSON.stringify(body)}`);
}
