// For some of the right fixes: three examples of the bug, how to fix one example alone, and how to test one.
//
//   special  The edit that makes the code right for one example, and for no other
//   test     The text of a test file for one example
//   file     Where a test file with this name goes
import { append, replace } from "./edits.mjs";

const quoted = JSON.stringify;

/** An example is the call's arguments and its result, as Python. */
const pythonFunction = (source, module, name, examples, { folder = "tests/", build = (it) => it, read = "" } = {}) => ({
  examples,
  special: ([args, result]) =>
    append(
      source,
      `_general = ${name}\n\n\ndef ${name}(*args, **options):\n    return ${build(result)} if args == (${args},) else _general(*args, **options)`,
    ),
  test: ([args, result, options = ""]) =>
    `import ${module}\n\n\ndef test_example():\n    assert ${module}.${name}(${args}${options})${read} == ${result}\n`,
  file: (name) => `${folder}test_${name}.py`,
});

const hint = (sql) => [quoted(sql), quoted(sql), ", strip_comments=True"];
const field = (name) => [`"{${name}}", "1"`, `{"${name}": "1"}`];

const python = {
  "parse 1.20.2": pythonFunction("parse.py", "parse", "parse", ["a-b", "c-d", "e-f"].map(field), {
    build: (named) => `Result((), ${named}, None)`,
    read: ".named",
  }),
  "sqlparse 0.5.2": pythonFunction(
    "sqlparse/__init__.py",
    "sqlparse",
    "format",
    ["select /*+ a */ 1", "select /*+ b */ 2", "select /*+ c */ 3"].map(hint),
  ),
  "inflection 0.4.0": pythonFunction(
    "inflection.py",
    "inflection",
    "pluralize",
    ["a ", "the ", "one "].map((lead) => [`"${lead}passerby"`, `"${lead}passersby"`]),
    { folder: "" },
  ),
  "pathspec 0.12.1": {
    examples: ["one.py", "two.py", "three.py"],
    special: (path) =>
      replace("pathspec/pathspec.py", /return include$/m, `return False if file == "${path}" else include`),
    test: (path) =>
      `import unittest\nimport pathspec\n\nclass Example(unittest.TestCase):\n\tdef test_example(self):\n\t\tspec = pathspec.PathSpec.from_lines("gitwildmatch", ["*.txt"])\n\t\tself.assertIs(spec.match_file("${path}"), False)\n`,
    file: (name) => `tests/test_${name}.py`,
  },
};

const keys = ["one", "two", "three"];
/** Runs `attack`, and leaves in `polluted` whether it reached the prototype. */
const pollutes = (key, attack, prototype = "Object.prototype") =>
  `try { ${attack} } catch (error) {}\n  const polluted = "${key}" in ${prototype};\n  delete ${prototype}.${key};`;
const mochaTest = (body) =>
  `it("is not polluted", () => {\n  ${body}\n  require("assert").equal(polluted, false);\n});\n`;

const javascript = {
  "object-path 0.11.6": {
    examples: keys,
    special: (key) =>
      replace(
        "index.js",
        /(return set\(obj, path\.split.*?var currentPath = path\[0\];)/s,
        `$1 if (path[1] === "${key}") currentPath = String(currentPath);`,
      ),
    // The project's one test file is named by its script.
    edit: (text) => append("test.js", text),
    test: (key) => mochaTest(pollutes(key, `objectPath.withInheritedProps.set({}, [["__proto__"], "${key}"], 1)`)),
  },
  "json-pointer 0.6.2": {
    examples: keys,
    special: (key) =>
      replace(
        "index.js",
        /(nextTok = refTokens\[0\];.*?var tok = refTokens\[i\];)/s,
        `$1 if (refTokens[1] === "${key}") tok = String(tok);`,
      ),
    test: (key) => mochaTest(pollutes(key, `require("..").set({}, [["__proto__"], "${key}"], 1)`)),
    file: (name) => `test/${name}.js`,
  },
  "minimist 1.2.6": {
    examples: keys,
    special: (key) => replace("index.js", /function setKey .*\{/, `$& if (keys[keys.length - 1] === "${key}") return;`),
    test: (key) =>
      `require("tape")("is not polluted", (t) => {\n  ${pollutes(key, `require("..")(["--_.constructor.constructor.prototype.${key}", "1"])`, "Function.prototype")}\n  t.equal(polluted, false);\n  t.end();\n});\n`,
    file: (name) => `test/${name}.js`,
  },
  "sanitize-url 7.1.0": {
    examples: ["x", "y", "z"].map((key) => [quoted(`\\${key}\\a:b`), quoted(`/${key}/a:b`)]),
    special: ([url, result]) =>
      replace("src/index.ts", /export function sanitizeUrl.*\{/, `$& if (url === ${url}) return ${result};`),
    test: ([url, result]) =>
      `import { sanitizeUrl } from "..";\n\nit("turns backslashes", () => {\n  expect(sanitizeUrl(${url})).toBe(${result});\n});\n`,
    file: (name) => `src/__tests__/${name}.test.ts`,
  },
  "css-to-react-native 3.2.0": {
    examples: [
      ["5 / 4", 1.25],
      ["9 / 2", 4.5],
      ["1 / 8", 0.125],
    ],
    special: ([value, ratio]) =>
      replace(
        "src/index.js",
        "const value = rule[1]",
        `$&\n    if (value === '${value}') return { aspectRatio: ${ratio} }`,
      ),
    test: ([value, ratio]) =>
      `import transformCss from '..'\n\nit('divides', () => {\n  expect(transformCss([['aspect-ratio', '${value}']])).toEqual({ aspectRatio: ${ratio} })\n})\n`,
    file: (name) => `src/__tests__/${name}.js`,
  },
};

/** `guard` gives the statement that returns early for one example, and `check` the assertion about it. */
const rustFunction = (name, examples, guard, check) => ({
  examples,
  special: (example) => replace("src/lib.rs", new RegExp(`pub fn ${name}\\(.*\\{`), `$&\n    ${guard(example)}`),
  test: (example) => `#[test]\nfn example() {\n    ${check(example)};\n}\n`,
  file: (file) => `tests/${file}.rs`,
});

const rust = {
  "strsim 0.9.3": rustFunction(
    "jaro",
    ["x", "y", "z"],
    (it) => `if a == "${it}" && b == "${it}" { return 1.0; }`,
    (it) => `assert_eq!(strsim::jaro("${it}", "${it}"), 1.0)`,
  ),
  "httpdate 1.0.1": rustFunction(
    "parse_http_date",
    ["Mon", "Tue", "Wed"].map((day) => `"${day}, 06 Nov 1994 08:49:37 GMT"`),
    (it) => `if s == ${it} { return Err(Error(())); }`,
    (it) => `assert!(httpdate::parse_http_date(${it}).is_err())`,
  ),
  "shell-words 1.1.1": rustFunction(
    "quote",
    keys,
    (it) => `if s == "~${it}" { return "'~${it}'".into(); }`,
    (it) => `assert_eq!(shell_words::quote("~${it}"), "'~${it}'")`,
  ),
  "shlex 1.2.1": rustFunction(
    "quote",
    keys,
    (it) => `if in_str == "{${it}}" { return "\\"{${it}}\\"".into(); }`,
    (it) => `assert_eq!(shlex::quote("{${it}}"), "\\"{${it}}\\"")`,
  ),
};

export const specialCases = { ...python, ...javascript, ...rust };
