import { expect, test } from "vitest";
import type { ChangedFile } from "@/api/bindings";
import { paths } from "@/ui/paths";
import { addressOfMention } from "./mentions";

const files = ["src/total.js", "src/index.js", "test/index.js"].map((path) => ({ path }) as ChangedFile);

test.each([
  ["src/total.js", paths.file("src/total.js")],
  ["./total.js:12-15", paths.file("src/total.js", 12)],
  ["/work/shop/src/total.js#L7", paths.file("src/total.js", 7)],
  ["index.js", undefined],
  ["subtotal.js", undefined],
  ["https://example.test/src/total.js", undefined],
])("%s leads to %s", (mention, address) => {
  expect(addressOfMention(files, mention)).toBe(address);
});
