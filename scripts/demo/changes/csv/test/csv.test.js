import assert from "node:assert/strict";
import { test } from "node:test";
import { csvLine } from "../src/csv.js";

test("a semicolon in a name stays in its column", () => {
  assert.equal(csvLine(["F-12", "Nuts; bolts", 1200]), 'F-12;"Nuts; bolts";1200');
});
